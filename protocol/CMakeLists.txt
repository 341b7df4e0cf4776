add_library(cudals_protocol STATIC framing.cpp json_rpc.cpp positions.cpp standard_streams.cpp uri.cpp)
target_link_libraries(cudals_protocol PUBLIC cudals_base nlohmann_json::nlohmann_json)

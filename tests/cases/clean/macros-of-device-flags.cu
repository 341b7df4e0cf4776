// about: -ewp has a macro of its own, and -dopt takes back that of -G
// flags: -ewp -G -dopt on
#if !defined(__CUDACC_EWP__) || defined(__CUDACC_RDC__) || defined(__CUDACC_DEBUG__)
#error the macros are wrong
#endif

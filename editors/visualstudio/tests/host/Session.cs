using System;
using System.Globalization;
using System.IO;
using System.Text;
using Microsoft.VisualStudio.LanguageServer.Client;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

namespace Cudals.Tests;

/// <summary>Visual Studio's side of one connection to the server.</summary>
internal sealed class Session
{
    private readonly Connection connection;
    private readonly string folder;

    public Session(Connection connection, string folder, object initializationOptions)
    {
        this.connection = connection;
        this.folder = folder;
        var parameters = new { rootUri = UriOf(folder), capabilities = new { }, initializationOptions };
        Send(new { jsonrpc = "2.0", id = 1, method = "initialize", @params = parameters });
        Capabilities = Await(message => message["id"] != null)["result"]["capabilities"];
        Send(new { jsonrpc = "2.0", method = "initialized", @params = new { } });
    }

    public JToken Capabilities { get; }

    /// <summary>Opens a file, and returns the rule of its first finding.</summary>
    public string FirstFindingIn(string name)
    {
        string file = Path.Combine(folder, name);
        var textDocument = new { uri = UriOf(file), languageId = ContentTypes.Name, version = 1, text = File.ReadAllText(file) };
        Send(new { jsonrpc = "2.0", method = "textDocument/didOpen", @params = new { textDocument } });
        JObject published = Await(message => message.SelectToken("params.diagnostics") is { HasValues: true });
        return (string)published["params"]["diagnostics"][0]["code"];
    }

    /// <summary>Returns when the server has ended.</summary>
    public void AwaitEnd() => connection.Reader.CopyTo(Stream.Null);

    private static string UriOf(string path) => "file://" + Uri.EscapeDataString(path).Replace("%2F", "/");

    private void Send(object message)
    {
        string body = JsonConvert.SerializeObject(message);
        byte[] bytes = Encoding.UTF8.GetBytes($"Content-Length: {Encoding.UTF8.GetByteCount(body)}\r\n\r\n{body}");
        connection.Writer.Write(bytes, 0, bytes.Length);
        connection.Writer.Flush();
    }

    private JObject Await(Predicate<JObject> isWanted)
    {
        var reader = new BinaryReader(connection.Reader);
        while (true)
        {
            string header = "";
            while (!header.EndsWith("\r\n\r\n", StringComparison.Ordinal))
            {
                header += (char)reader.ReadByte();
            }
            int length = int.Parse(header.Split(':')[1], CultureInfo.InvariantCulture);
            JObject message = JObject.Parse(Encoding.UTF8.GetString(reader.ReadBytes(length)));
            if (isWanted(message))
            {
                return message;
            }
        }
    }
}

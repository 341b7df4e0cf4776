using System;
using System.Collections.Generic;
using System.ComponentModel.Composition;
using System.ComponentModel.Composition.Hosting;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Microsoft.VisualStudio.LanguageServer.Client;
using Microsoft.VisualStudio.Shell;
using Microsoft.VisualStudio.Utilities;
using Metadata = System.Collections.Generic.IDictionary<string, object>;

namespace Cudals.Tests;

/// <summary>Loads the extension through MEF and drives the real server: Host.exe PROJECT_FOLDER SERVER</summary>
internal static class Program
{
    private static async Task Main(string[] arguments)
    {
        var shell = new FakeShell();
        using var container = new CompositionContainer(new AssemblyCatalog(typeof(LanguageClient).Assembly));
        container.ComposeExportedValue<SVsServiceProvider>(shell);
        ILanguageClient client = ClientOfCudaFiles(container);

        var sessions = new List<Session>();
        int stops = 0;
        client.StartAsync += async (_, _) =>
            sessions.Add(new Session(await client.ActivateAsync(CancellationToken.None), arguments[0], client.InitializationOptions));
        client.StopAsync += (_, _) => Task.FromResult(++stops);

        Environment.SetEnvironmentVariable("PATH", arguments[0]);
        Exception failure = await client.OnLoadedAsync().ContinueWith(task => task.Exception?.InnerException, TaskScheduler.Default);
        Expect(failure is FileNotFoundException, "a missing server is reported");
        await shell.ChooseAsync("Debug");
        Expect(stops == 0, "a server that does not run is not restarted");

        Environment.SetEnvironmentVariable("PATH", Path.GetDirectoryName(arguments[1]) + ":/usr/bin");
        await shell.ChooseAsync(null);
        await client.OnLoadedAsync();
        Expect(!((Metadata)client.InitializationOptions).ContainsKey("configuration"), "it starts without a solution");

        await shell.ChooseAsync("Release");
        Expect(sessions.Count == 2 && stops == 1, "one change restarts the server once");
        Expect(sessions[1].FirstFindingIn("shrink.cu") == "host-call-in-device-code", "Release is checked");
        Expect(sessions[1].Capabilities["completionProvider"] != null, "completion is on by default");
        sessions[0].AwaitEnd();

        await shell.ChooseAsync("Release");
        await shell.ChooseAsync(null);
        Expect(sessions.Count == 2, "neither the same configuration nor a closed solution restarts it");

        Environment.SetEnvironmentVariable("CUDALS_DIAGNOSTICS_ONLY", "1");
        await shell.ChooseAsync("Debug");
        Expect(sessions[2].FirstFindingIn("shrink.cu") == "host-call-in-host-device-code", "Debug is checked");
        Expect(sessions[2].Capabilities["completionProvider"] == null, "completion can be left to IntelliSense");

        Environment.SetEnvironmentVariable("PATH", "/usr/bin");
        string bundle = Directory.CreateDirectory(Path.Combine(AppContext.BaseDirectory, "server")).FullName;
        File.Copy(arguments[1], Path.Combine(bundle, "cudals.exe"));
        await shell.ChooseAsync("Release");
        Expect(sessions.Count == 4 && sessions[3].Capabilities["hoverProvider"] != null, "a bundled server needs no PATH");
        Console.WriteLine("Visual Studio client passed");
    }

    private static ILanguageClient ClientOfCudaFiles(CompositionContainer container)
    {
        Lazy<ILanguageClient, Metadata> client = container.GetExport<ILanguageClient, Metadata>();
        Metadata type = container.GetExport<ContentTypeDefinition, Metadata>().Metadata;
        bool HasType(Metadata export) => ((string[])export["ContentTypes"]).Contains(type["Name"]);
        IEnumerable<object> extensions = container.GetExports<FileExtensionToContentTypeDefinition, Metadata>()
            .Where(export => HasType(export.Metadata))
            .Select(export => export.Metadata["FileExtension"]);

        Expect(HasType(client.Metadata), "the client serves the content type");
        Expect(((string[])type["BaseDefinition"]).Contains(CodeRemoteContentDefinition.CodeRemoteContentTypeName), "the type is for LSP");
        Expect(new HashSet<object>(extensions).SetEquals([".cu", ".cuh", ".cl"]), "CUDA and OpenCL files have the type");
        return client.Value;
    }

    private static void Expect(bool holds, string claim)
    {
        if (!holds)
        {
            throw new InvalidOperationException($"expected that {claim}");
        }
    }
}

using System;
using System.Collections.Generic;
using System.ComponentModel;
using System.ComponentModel.Composition;
using System.Diagnostics;
using System.IO;
using System.Threading;
using System.Threading.Tasks;
using Microsoft.VisualStudio.LanguageServer.Client;
using Microsoft.VisualStudio.Shell;
using Microsoft.VisualStudio.Threading;
using Microsoft.VisualStudio.Utilities;

namespace Cudals;

/// <summary>Starts the server with the active configuration, and again whenever that changes.</summary>
[Export(typeof(ILanguageClient))]
[ContentType(ContentTypes.Name)]
public sealed class LanguageClient : ILanguageClient, IDisposable
{
    private readonly ActiveConfiguration activeConfiguration;
    private readonly SemaphoreSlim restarting = new(1);
    private Process server;
    private string serverConfiguration;

    [ImportingConstructor]
    public LanguageClient(SVsServiceProvider services)
    {
        activeConfiguration = new ActiveConfiguration(services);
    }

    public event AsyncEventHandler<EventArgs> StartAsync;

    public event AsyncEventHandler<EventArgs> StopAsync;

    public string Name => "cudals";

    public IEnumerable<string> ConfigurationSections => null;

    // The server notices changes on disk by itself.
    public IEnumerable<string> FilesToWatch => null;

    public bool ShowNotificationOnInitializeFailed => true;

    public object InitializationOptions
    {
        get
        {
            var options = new Dictionary<string, object>
            {
                ["diagnosticsOnly"] = Environment.GetEnvironmentVariable("CUDALS_DIAGNOSTICS_ONLY") == "1",
            };
            if (serverConfiguration != null)
            {
                options["configuration"] = serverConfiguration;
            }
            return options;
        }
    }

    public async Task OnLoadedAsync()
    {
        await activeConfiguration.WatchAsync(() => FollowConfigurationAsync().FileAndForget("cudals/client/restart"));
        await StartAsync.InvokeAsync(this, EventArgs.Empty);
    }

    public async Task<Connection> ActivateAsync(CancellationToken token)
    {
        serverConfiguration = await activeConfiguration.ReadAsync(token);
        Process started = await Task.Run(StartServer, token);
        Release(Interlocked.Exchange(ref server, started));
        return new Connection(started.StandardOutput.BaseStream, started.StandardInput.BaseStream);
    }

    public Task OnServerInitializedAsync() => Task.CompletedTask;

    public Task<InitializationFailureContext> OnServerInitializeFailedAsync(ILanguageClientInitializationInfo initializationState)
    {
        string reason = initializationState.InitializationException?.Message ?? initializationState.StatusMessage;
        return Task.FromResult(new InitializationFailureContext { FailureMessage = $"cudals did not start: {reason}" });
    }

    public void Dispose() => Release(Interlocked.Exchange(ref server, null));

    private static Process StartServer()
    {
        string bundled = Path.Combine(Path.GetDirectoryName(typeof(LanguageClient).Assembly.Location), "server", "cudals.exe");
        try
        {
            return Process.Start(new ProcessStartInfo(File.Exists(bundled) ? bundled : "cudals")
            {
                UseShellExecute = false,
                CreateNoWindow = true,
                RedirectStandardInput = true,
                RedirectStandardOutput = true,
            });
        }
        catch (Win32Exception failure) when (!File.Exists(bundled))
        {
            throw new FileNotFoundException($"There is no {bundled}, and no cudals on PATH that starts.", failure);
        }
    }

    /// <summary>The server ends at the end of its input, even if it was never told to exit.</summary>
    private static void Release(Process process)
    {
        process?.StandardInput.BaseStream.Dispose();
        process?.Dispose();
    }

    private async Task FollowConfigurationAsync()
    {
        await restarting.WaitAsync();
        try
        {
            string wanted = await activeConfiguration.ReadAsync(CancellationToken.None);
            // A server that Visual Studio has stopped gets the configuration when it is next activated.
            if (wanted != null && wanted != serverConfiguration && server is { HasExited: false })
            {
                await StopAsync.InvokeAsync(this, EventArgs.Empty);
                await StartAsync.InvokeAsync(this, EventArgs.Empty);
            }
        }
        finally
        {
            restarting.Release();
        }
    }
}

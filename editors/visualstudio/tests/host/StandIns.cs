// The parts of Visual Studio's SDK that the extension uses, under the names and signatures that Microsoft documents.
#pragma warning disable CA1707, CA1711, CA1715 // The names are Microsoft's.

using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.ComponentModel.Composition;
using System.IO;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;
using System.Threading.Tasks;
using Microsoft.VisualStudio.Threading;

namespace EnvDTE
{
    public interface DTE { Solution Solution { get; } }

    public interface Solution { SolutionBuild SolutionBuild { get; } }

    public interface SolutionBuild { SolutionConfiguration ActiveConfiguration { get; } }

    public interface SolutionConfiguration { string Name { get; } }
}

namespace EnvDTE80
{
    public interface SolutionConfiguration2 : EnvDTE.SolutionConfiguration { string PlatformName { get; } }
}

namespace Microsoft.VisualStudio
{
    public static class VSConstants { public const int S_OK = 0; }

    public static class ErrorHandler
    {
        public static void ThrowOnFailure(int hr) => Marshal.ThrowExceptionForHR(hr);
    }
}

namespace Microsoft.VisualStudio.LanguageServer.Client
{
    public interface ILanguageClient
    {
        event AsyncEventHandler<EventArgs> StartAsync;
        event AsyncEventHandler<EventArgs> StopAsync;

        string Name { get; }
        IEnumerable<string> ConfigurationSections { get; }
        object InitializationOptions { get; }
        IEnumerable<string> FilesToWatch { get; }
        bool ShowNotificationOnInitializeFailed { get; }

        Task<Connection> ActivateAsync(CancellationToken token);
        Task OnLoadedAsync();
        Task OnServerInitializedAsync();
        Task<InitializationFailureContext> OnServerInitializeFailedAsync(ILanguageClientInitializationInfo initializationState);
    }

    public interface ILanguageClientInitializationInfo
    {
        Exception InitializationException { get; }
        string StatusMessage { get; }
    }

    public class InitializationFailureContext { public string FailureMessage { get; set; } }

    public class Connection(Stream reader, Stream writer)
    {
        public Stream Reader => reader;
        public Stream Writer => writer;
    }

    public static class CodeRemoteContentDefinition
    {
        public const string CodeRemoteContentTypeName = "code-languageserver-preview";
    }
}

namespace Microsoft.VisualStudio.Shell
{
    public interface SVsServiceProvider : IServiceProvider;

    public static class ThreadHelper
    {
        public static JoinableTaskFactory JoinableTaskFactory { get; } = new();
    }

    public static class VsTaskLibraryHelper
    {
        /// <summary>Lets a test wait for the work that an event began, and see its failures.</summary>
        internal static ConcurrentBag<Task> Filed { get; } = [];

        public static void FileAndForget(this Task task, string faultEventName) => Filed.Add(task);
    }
}

namespace Microsoft.VisualStudio.Shell.Interop
{
    public interface IVsHierarchy;

    public interface SVsSolutionBuildManager;

    public interface IVsSolutionBuildManager
    {
        int AdviseUpdateSolutionEvents(IVsUpdateSolutionEvents pIVsUpdateSolutionEvents, out uint pdwCookie);
    }

    public interface IVsUpdateSolutionEvents
    {
        int OnActiveProjectCfgChange(IVsHierarchy project);
        int UpdateSolution_Begin(ref int cancel);
        int UpdateSolution_Cancel();
        int UpdateSolution_Done(int succeeded, int modified, int cancelled);
        int UpdateSolution_StartUpdate(ref int cancel);
    }
}

namespace Microsoft.VisualStudio.Threading
{
    public delegate Task AsyncEventHandler<T>(object sender, T args);

    public static class TplExtensions
    {
        public static Task InvokeAsync<T>(this AsyncEventHandler<T> handlers, object sender, T args) =>
            handlers?.Invoke(sender, args) ?? Task.CompletedTask;
    }

    /// <summary>An exclusive scheduler plays the main thread.</summary>
    public class JoinableTaskFactory
    {
        private readonly TaskScheduler main = new ConcurrentExclusiveSchedulerPair().ExclusiveScheduler;

        internal bool IsOnMainThread => TaskScheduler.Current == main;

        public MainThreadAwaitable SwitchToMainThreadAsync(CancellationToken cancellationToken = default) =>
            new(main, cancellationToken);
    }

    public readonly struct MainThreadAwaitable(TaskScheduler main, CancellationToken token) : INotifyCompletion
    {
        public bool IsCompleted => TaskScheduler.Current == main;

        public MainThreadAwaitable GetAwaiter() => this;

        public void GetResult() => token.ThrowIfCancellationRequested();

        public void OnCompleted(Action continuation) => new Task(continuation).Start(main);
    }
}

namespace Microsoft.VisualStudio.Utilities
{
    public sealed class ContentTypeDefinition;

    public sealed class FileExtensionToContentTypeDefinition;

    [MetadataAttribute, AttributeUsage(AttributeTargets.All)]
    public sealed class NameAttribute(string name) : Attribute { public string Name => name; }

    [MetadataAttribute, AttributeUsage(AttributeTargets.All)]
    public sealed class FileExtensionAttribute(string extension) : Attribute { public string FileExtension => extension; }

    [MetadataAttribute, AttributeUsage(AttributeTargets.All, AllowMultiple = true)]
    public sealed class BaseDefinitionAttribute(string name) : Attribute { public string BaseDefinition => name; }

    [MetadataAttribute, AttributeUsage(AttributeTargets.All, AllowMultiple = true)]
    public sealed class ContentTypeAttribute(string name) : Attribute { public string ContentTypes => name; }
}

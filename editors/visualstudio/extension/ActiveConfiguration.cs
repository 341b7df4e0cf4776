using System;
using System.Runtime.InteropServices;
using System.Threading;
using System.Threading.Tasks;
using EnvDTE;
using EnvDTE80;
using Microsoft.VisualStudio;
using Microsoft.VisualStudio.Shell;
using Microsoft.VisualStudio.Shell.Interop;

namespace Cudals;

/// <summary>The configuration that is chosen in Visual Studio's toolbar.</summary>
internal sealed class ActiveConfiguration(IServiceProvider services) : IVsUpdateSolutionEvents
{
    private Action mayHaveChanged;

    /// <summary>Returns a name such as "Release|x64", or null if no solution is open.</summary>
    public async Task<string> ReadAsync(CancellationToken token)
    {
        await ThreadHelper.JoinableTaskFactory.SwitchToMainThreadAsync(token);
        try
        {
            var environment = services.GetService(typeof(DTE)) as DTE;
            return environment?.Solution?.SolutionBuild?.ActiveConfiguration is SolutionConfiguration2 active
                ? $"{active.Name}|{active.PlatformName}"
                : null;
        }
        catch (COMException)
        {
            // The automation model may refuse while a solution loads.
            return null;
        }
    }

    /// <summary>One change may call the action for each project of the solution.</summary>
    public async Task WatchAsync(Action action)
    {
        await ThreadHelper.JoinableTaskFactory.SwitchToMainThreadAsync();
        if (mayHaveChanged == null && services.GetService(typeof(SVsSolutionBuildManager)) is IVsSolutionBuildManager builds)
        {
            mayHaveChanged = action;
            ErrorHandler.ThrowOnFailure(builds.AdviseUpdateSolutionEvents(this, out _));
        }
    }

    public int OnActiveProjectCfgChange(IVsHierarchy project)
    {
        mayHaveChanged();
        return VSConstants.S_OK;
    }

    public int UpdateSolution_Begin(ref int cancel) => VSConstants.S_OK;

    public int UpdateSolution_StartUpdate(ref int cancel) => VSConstants.S_OK;

    public int UpdateSolution_Cancel() => VSConstants.S_OK;

    public int UpdateSolution_Done(int succeeded, int modified, int cancelled) => VSConstants.S_OK;
}

using System;
using System.Threading.Tasks;
using EnvDTE;
using EnvDTE80;
using Microsoft.VisualStudio.Shell;
using Microsoft.VisualStudio.Shell.Interop;

namespace Cudals.Tests;

/// <summary>Visual Studio's services and solution. Like the real ones, they belong to the main thread.</summary>
internal sealed class FakeShell : SVsServiceProvider, IVsSolutionBuildManager, DTE, Solution, SolutionBuild, SolutionConfiguration2
{
    private IVsUpdateSolutionEvents listener;

    public Solution Solution => this;

    public SolutionBuild SolutionBuild => this;

    public SolutionConfiguration ActiveConfiguration => Name == null ? null : this;

    public string Name { get; private set; }

    public string PlatformName => "x64";

    public object GetService(Type serviceType) =>
        ThreadHelper.JoinableTaskFactory.IsOnMainThread ? this : throw new InvalidOperationException("not on the main thread");

    public int AdviseUpdateSolutionEvents(IVsUpdateSolutionEvents pIVsUpdateSolutionEvents, out uint pdwCookie)
    {
        listener = pIVsUpdateSolutionEvents;
        pdwCookie = 1;
        return 0;
    }

    /// <summary>Chooses a configuration in a solution of three projects, and waits for what that sets off.</summary>
    public async Task ChooseAsync(string name)
    {
        await ThreadHelper.JoinableTaskFactory.SwitchToMainThreadAsync();
        Name = name;
        for (int project = 0; project < 3; project++)
        {
            _ = listener.OnActiveProjectCfgChange(null);
        }
        await Task.WhenAll(VsTaskLibraryHelper.Filed);
    }
}

using System.ComponentModel.Composition;
using Microsoft.VisualStudio.LanguageServer.Client;
using Microsoft.VisualStudio.Utilities;

namespace Cudals;

/// <summary>
/// Visual Studio starts a language client only for a content type that derives from its remote one. The second base
/// keeps the colouring of C++.
/// </summary>
public static class ContentTypes
{
    public const string Name = "cudals";

    [Export]
    [Name(Name)]
    [BaseDefinition("C/C++")]
    [BaseDefinition(CodeRemoteContentDefinition.CodeRemoteContentTypeName)]
    public static ContentTypeDefinition Definition => null;

    [Export]
    [FileExtension(".cu")]
    [ContentType(Name)]
    public static FileExtensionToContentTypeDefinition CudaSource => null;

    [Export]
    [FileExtension(".cuh")]
    [ContentType(Name)]
    public static FileExtensionToContentTypeDefinition CudaHeader => null;

    [Export]
    [FileExtension(".cl")]
    [ContentType(Name)]
    public static FileExtensionToContentTypeDefinition OpenClSource => null;
}

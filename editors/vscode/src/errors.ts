import * as vscode from "vscode";

export function showError(action: string, error: unknown): void {
  const reason = error instanceof Error ? error.message : String(error);
  void vscode.window.showErrorMessage(`cudals could not ${action}: ${reason}`);
}

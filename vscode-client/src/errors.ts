// Error handling that does not depend on the VS Code API.

/** The user cancelled an operation. It is not reported as a failure. */
export class CancelledError extends Error {}

export function getErrorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Returns a rejection handler that replaces any error but a cancellation with `message`. */
export function rethrowAs(message: string): (cause: unknown) => never {
  return (cause) => {
    throw cause instanceof CancelledError ? cause : new Error(message, { cause });
  };
}

/** Rejects if `operation` is still pending after `timeoutSeconds`. */
export function awaitWithTimeout<Result>(
  operation: PromiseLike<Result>,
  timeoutSeconds: number,
): Promise<Result> {
  let timer: NodeJS.Timeout;
  const timeout = new Promise<never>((_, reject) => {
    const error = new Error(`timed out after ${timeoutSeconds} s`);
    timer = setTimeout(reject, timeoutSeconds * 1000, error);
  });
  return Promise.race([operation, timeout]).finally(() => clearTimeout(timer));
}

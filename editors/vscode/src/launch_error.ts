/** Its message is for the user, and `setting` is the one to look at. */
export class LaunchError extends Error {
  constructor(
    message: string,
    readonly setting: string,
  ) {
    super(message);
  }
}

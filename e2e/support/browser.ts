// How the tests and benchmarks start Chromium.
import type { LaunchOptions } from "@playwright/test";

export const launchOptions: LaunchOptions = {
  executablePath: process.env.CHROMIUM || undefined,
  args: ["--disable-quic"],
};

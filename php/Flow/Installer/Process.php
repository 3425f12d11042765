<?php

declare(strict_types=1);

namespace Flow\Installer;

use Flow\ETL\Foundation\Exception\RuntimeException;

/**
 * A program that has run.
 *
 * @internal
 */
final class Process
{
    private function __construct(
        public readonly bool $succeeded,
        public readonly string $output,
    ) {}

    /**
     * Collects its output, without its error stream.
     *
     * @param non-empty-list<string> $command
     */
    public static function capture(array $command): self
    {
        $pipes = [];
        $process = proc_open($command, [1 => ['pipe', 'w'], 2 => ['file', '/dev/null', 'w']], $pipes);

        if ($process === false || !isset($pipes[1])) {
            throw new RuntimeException("Cannot start {$command[0]}.");
        }

        $output = trim((string) stream_get_contents($pipes[1]));

        return new self(proc_close($process) === 0, $output);
    }

    /**
     * Leaves its output on the terminal.
     *
     * @param non-empty-list<string> $command
     * @param non-empty-string $directory
     * @param array<string, string> $environment added to that of this process
     */
    public static function show(array $command, string $directory, array $environment): self
    {
        $pipes = [];
        $process = proc_open($command, [], $pipes, $directory, $environment + getenv());

        return new self($process !== false && proc_close($process) === 0, '');
    }
}

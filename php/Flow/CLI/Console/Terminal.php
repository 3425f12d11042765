<?php

declare(strict_types=1);

namespace Flow\CLI\Console;

use Flow\ETL\Runtime\Heartbeat\HeartbeatFailure;
use Flow\ETL\Runtime\Heartbeat\ProgressBar;
use Flow\ETL\Runtime\Heartbeat\Schedule;
use Flow\Filesystem\Stream\Handle;

/** @internal Where a command prints. Symfony's output would read tags in the data, and hide a failed write. */
final class Terminal
{
    private const SECONDS_BETWEEN_BEATS = 0.2;

    /** @param resource $stream */
    public function __construct(
        public readonly bool $isQuiet,
        private readonly mixed $stream = STDOUT,
    ) {}

    /** Standard error, for what must stay out of the rows. */
    public function aside(): self
    {
        return new self($this->isQuiet, STDERR);
    }

    /** For a person to read. */
    public function show(string $text): void
    {
        $this->write(Visible::text($text));
    }

    /** For a program to read, which must get it as it is. */
    public function emit(string $code): void
    {
        stream_isatty($this->stream) ? $this->show($code) : $this->write($code);
    }

    /**
     * @param list<string> $headings
     * @param list<array<array-key, scalar|null>> $rows
     */
    public function table(array $headings, array $rows): void
    {
        $cell = static fn(string|int|float|bool|null $value): string => Visible::line(
            is_bool($value) ? var_export($value, true) : (string) $value,
        );
        $cells = array_map(static fn(array $row): array => array_map($cell, array_values($row)), [$headings, ...$rows]);
        [$rule, $lines] = ['+', array_fill(0, count($cells), '|')];

        foreach (array_keys($headings) as $position) {
            /** @var list<string> $column */
            $column = array_column($cells, $position);
            $width = max(0, ...array_map(mb_strwidth(...), $column));
            $rule .= str_repeat('-', $width + 2) . '+';

            foreach ($column as $line => $text) {
                $lines[$line] =
                    ($lines[$line] ?? '') . " {$text}" . str_repeat(' ', max(0, $width - mb_strwidth($text))) . ' |';
            }
        }

        $this->write(implode("\n", [$rule, ...array_slice($lines, 0, 1), $rule, ...array_slice($lines, 1), $rule, '']));
    }

    /** Null unless somebody watches. */
    public function progress(): ?Schedule
    {
        return $this->isQuiet || !stream_isatty(STDERR)
            ? null
            : new Schedule(new ProgressBar(STDERR), self::SECONDS_BETWEEN_BEATS, HeartbeatFailure::stop);
    }

    private function write(string $text): void
    {
        if (!$this->isQuiet) {
            (new Handle($this->stream, stream_get_meta_data($this->stream)['uri']))->write($text);
        }
    }
}

<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Heartbeat;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;

/** Shows a run's progress. On a terminal it redraws one line; elsewhere, as in a log, each beat is a line. */
final class ProgressBar implements FinishingHeartbeat
{
    private const BAR_WIDTH = 16;

    /** Back to the start of the line, and clear it. */
    private const REDRAW = "\r\e[K";

    private readonly bool $isTerminal;

    /** @var resource */
    private readonly mixed $stream;

    /** @param null|resource $stream standard error by default, which leaves standard output to the data */
    public function __construct(mixed $stream = null)
    {
        $stream ??= fopen('php://stderr', 'wb');
        $this->stream = is_resource($stream)
            ? $stream
            : throw new InvalidArgumentException(
                'progress_bar() needs an open stream, but got ' . get_debug_type($stream) . '.',
            );
        $this->isTerminal = stream_get_meta_data($stream)['stream_type'] === 'STDIO' && stream_isatty($stream);
    }

    public function beat(Pulse $pulse): void
    {
        $total = $pulse->totalBytes ?? 0;
        $share = $total > 0 && $pulse->bytesRead > 0 ? min(1.0, $pulse->bytesRead / $total) : null;
        $isReading = str_starts_with($pulse->stage, 'Extractor');

        // Spark adds tasks as it goes, so they say nothing of the time that is left.
        if ($isReading && $pulse->totalTasks !== null) {
            $this->show([
                self::bar(min(1.0, $pulse->completedTasks / $pulse->totalTasks)),
                "{$pulse->completedTasks} of {$pulse->totalTasks} tasks",
                $pulse->bytesRead === 0 ? null : self::size($pulse->bytesRead),
                self::time($pulse->elapsedSeconds),
            ], isLast: false);

            return;
        }

        $this->show([
            $share === null ? number_format($pulse->rowsRead) . ' rows' : self::bar($share),
            $pulse->bytesRead === 0
                ? null
                : self::size($pulse->bytesRead) . ($share === null ? '' : ' of ' . self::size($total)),
            self::speed($pulse),
            match (true) {
                !$isReading => (string) preg_replace('/^\w+: |Processor$/', '', $pulse->stage),
                $share === null => self::time($pulse->elapsedSeconds),
                default => self::time(($pulse->elapsedSeconds * (1 - $share)) / $share) . ' left',
            },
        ], isLast: false);
    }

    public function finish(Pulse $pulse, bool $isComplete): void
    {
        $this->show([
            ($isComplete ? 'Done: ' : 'Stopped: ') . number_format($pulse->rowsRead) . ' rows',
            $pulse->bytesRead === 0 ? null : self::size($pulse->bytesRead),
            self::speed($pulse),
            self::time($pulse->elapsedSeconds),
        ], isLast: true);
    }

    private static function bar(float $share): string
    {
        return sprintf(
            '[%s] %3d%%',
            str_pad(str_repeat('=', max(0, (int) ($share * self::BAR_WIDTH))), self::BAR_WIDTH),
            (int) ($share * 100),
        );
    }

    private static function size(int $bytes): string
    {
        return match (true) {
            $bytes >= 1e9 => number_format($bytes / 1e9, 1) . ' GB',
            $bytes >= 1e6 => number_format($bytes / 1e6, 1) . ' MB',
            $bytes >= 1e3 => number_format($bytes / 1e3, 1) . ' kB',
            default => "{$bytes} B",
        };
    }

    private static function speed(Pulse $pulse): string
    {
        return number_format($pulse->elapsedSeconds > 0 ? $pulse->rowsRead / $pulse->elapsedSeconds : 0) . ' rows/s';
    }

    private static function time(float $seconds): string
    {
        $whole = (int) round(min($seconds, 1e9));

        return $whole >= 3600
            ? sprintf('%d:%02d:%02d', intdiv($whole, 3600), intdiv($whole, 60) % 60, $whole % 60)
            : sprintf('%d:%02d', intdiv($whole, 60), $whole % 60);
    }

    /** @param list<?string> $parts */
    private function show(array $parts, bool $isLast): void
    {
        $line = implode('  ', array_filter($parts, is_string(...)));

        fwrite(
            $this->stream,
            ($this->isTerminal ? self::REDRAW : '') . $line . ($this->isTerminal && !$isLast ? '' : "\n"),
        );
    }
}

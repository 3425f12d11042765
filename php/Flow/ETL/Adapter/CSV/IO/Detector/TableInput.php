<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Detector;

use Flow\ETL\IO\Text\Input;

/**
 * A file's text up to the end of its table. Of a stream, it gives out only what lies far enough before the end to be
 * no footer, so no reader needs to know of footers.
 *
 * @internal
 */
final class TableInput implements Input
{
    private const STEP_BYTES = 4096;

    private int $end = PHP_INT_MAX;

    /** All before it belongs to the table. */
    private int $sure;

    /** @param int $start where the rows start */
    public function __construct(
        private readonly string $path,
        private readonly Input $input,
        private readonly int $start,
        private readonly Footer $footer,
    ) {
        $this->sure = $start;
        $size = $input->size();

        if ($size === PHP_INT_MAX) {
            $this->read(1, $start);
        } else {
            $this->findEnd($size);
        }
    }

    public function bytesRead(): int
    {
        return $this->input->bytesRead();
    }

    public function close(): void
    {
        $this->input->close();
    }

    public function isPlainFile(): bool
    {
        return $this->input->isPlainFile();
    }

    public function lineAt(int $offset): int
    {
        return $this->input->lineAt($offset);
    }

    public function read(int $length, int $offset): string
    {
        $length = max(0, min($length, $this->end - $offset));
        $bytes = $this->input->read($length, $offset);

        if ($this->end === PHP_INT_MAX && ($offset + strlen($bytes)) >= $this->sure) {
            $this->lookAhead($offset + strlen($bytes));
        }

        return substr($bytes, 0, max(0, $this->end - $offset));
    }

    public function release(int $offset): void
    {
        // What was given out is no footer, so this keeps all that findEnd() will need.
        $this->input->release($offset);
    }

    public function size(): int
    {
        return $this->end;
    }

    public function version(): ?array
    {
        return $this->input->version();
    }

    /** Reads on until text follows at more than a footer's distance from this offset, or the stream ends. */
    private function lookAhead(int $offset): void
    {
        $reach = $this->footer->reach();
        $near = strlen($this->input->read($reach, $offset));
        $position = $offset + $near;

        while (($bytes = $this->input->read(self::step($position - $offset - $near), $position)) !== '') {
            if ($this->footer->trimBlanks($bytes) !== '') {
                $this->sure = max($this->sure, $position - $reach);

                return;
            }

            $position += strlen($bytes);
        }

        $this->findEnd($position);
    }

    /** A long run of blank lines is crossed in ever longer steps. */
    private static function step(int $crossed): int
    {
        return min(max(self::STEP_BYTES, $crossed), 1 << 20);
    }

    private function findEnd(int $size): void
    {
        $last = $size;
        $filled = 0;

        while ($filled === 0 && $last > $this->sure) {
            $from = max($this->sure, $last - self::step($size - $last));
            $filled = strlen($this->footer->trimBlanks($this->input->read($last - $from, $from)));
            $last = $from + $filled;
        }

        $from = max($this->start, $last - $this->footer->reach());
        $tail = $this->input->read($last - $from + self::STEP_BYTES, $from);
        $tail = substr($tail, 0, $last - $from + strcspn($tail, "\r\n", $last - $from));
        $end = $this->footer->tableEnd($tail, $from === $this->start);

        if ($end instanceof Refusal) {
            throw $end->fault->at($this->path, $this->input, $from + $end->offset, substr($tail, $end->offset));
        }

        $this->end = $end === null ? $size : $from + $end;
    }
}

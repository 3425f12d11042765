<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Records;

/** @internal Turns byte offsets into line numbers, so that reading good records need not count lines. */
final class LineCounter
{
    private const READ_BYTES = 1 << 20;

    private ?InputFile $input = null;
    private int $offset = 0;
    private int $line = 1;
    private bool $afterCarriageReturn = false;

    public function __construct(
        private readonly string $path,
    ) {}

    /** Offsets must come in ascending order. */
    public function lineAt(int $offset): int
    {
        $this->input ??= new InputFile($this->path);

        while (($length = min($offset - $this->offset, self::READ_BYTES)) > 0) {
            $text = $this->input->read($length, $this->offset);
            $pairs = substr_count($text, "\r\n") + (int) ($this->afterCarriageReturn && str_starts_with($text, "\n"));

            $this->line += substr_count($text, "\n") + substr_count($text, "\r") - $pairs;
            $this->afterCarriageReturn = str_ends_with($text, "\r");
            $this->offset += $length;
        }

        return $this->line;
    }
}

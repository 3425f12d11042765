<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Text;

/**
 * Counts the lines of a text that comes in pieces. LF, CRLF and CR each end one.
 *
 * @internal
 */
final class Lines
{
    private const READ_BYTES = 1 << 20;

    /** The line at the offset. */
    public int $line = 1;
    public int $offset = 0;

    private bool $afterCarriageReturn = false;

    public function add(string $text): void
    {
        if ($text === '') {
            return;
        }

        $this->line += substr_count($text, "\n") - (int) ($this->afterCarriageReturn && $text[0] === "\n");

        if (str_contains($text, "\r")) {
            $this->line += substr_count($text, "\r") - substr_count($text, "\r\n");
        }

        $this->afterCarriageReturn = $text[-1] === "\r";
        $this->offset += strlen($text);
    }

    public function advance(Input $input, int $offset): int
    {
        while ($this->offset < $offset) {
            $text = $input->read(min($offset - $this->offset, self::READ_BYTES), $this->offset);

            if ($text === '') {
                break;
            }

            $this->add($text);
        }

        return $this->line;
    }
}

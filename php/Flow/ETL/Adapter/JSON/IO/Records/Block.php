<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Records;

use Flow\ETL\Foundation\Exception\CorruptedRecordException;

/** @internal Some consecutive records of a file, not yet decoded. */
final class Block
{
    public const BYTES = 128 * 1024;
    public const RECORDS = 2048;

    /** @var list<string> */
    public array $texts = [];

    /** @var list<int> the byte at which each record's line starts, or its number in a document, from 1 */
    public array $offsets = [];

    /** @var list<int> from 1, at the start of the bytes that were read */
    public array $lines = [];

    /** @var array<int, Fault> by record */
    public array $faults = [];

    public int $bytes = 0;

    /** Whether this is one fault, after which the records cannot be told apart. */
    public bool $isFatal = false;

    public static function fatal(Fault $fault, int $offset, int $line): self
    {
        $block = new self();
        $block->add('', $offset, $line, $fault);
        $block->isFatal = true;

        return $block;
    }

    /** @return bool whether the block is full */
    public function add(string $text, int $offset, int $line, ?Fault $fault = null): bool
    {
        if ($fault !== null) {
            $this->faults[\count($this->texts)] = $fault;
        }

        $this->texts[] = $text;
        $this->offsets[] = $offset;
        $this->lines[] = $line;
        $this->bytes += \strlen($text) + 1;

        return $this->bytes >= self::BYTES || \count($this->texts) >= self::RECORDS;
    }

    public function corrupted(string $path, int $row, Fault $fault, int $linesBefore = 0): CorruptedRecordException
    {
        return new CorruptedRecordException(
            $path,
            $this->offsets[$row],
            $linesBefore + $this->lines[$row],
            $fault->reason,
            rtrim($this->texts[$row], "\r"),
            null,
            $fault->waysOut,
        );
    }
}

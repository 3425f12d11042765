<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Detector;

use Flow\ETL\Adapter\CSV\IO\Records\RecordParser;

/** @internal The first bytes of a file, and the position in them at which records may start. */
final readonly class Head
{
    public const BYTES = 4096;

    private function __construct(
        public string $text,
        public bool $isWholeFile,
        public int $start = 0,
        public ?string $announcedSeparator = null,
    ) {}

    public static function of(string $text, int $bytesAskedFor): self
    {
        return new self($text, strlen($text) < $bytesAskedFor);
    }

    /** What the file is, if its first bytes show that it is not CSV in an encoding that extends ASCII. */
    public function foreignFormat(): ?string
    {
        return match (true) {
            preg_match('/^(?:(?:[^\0]\0){3}|(?:\0[^\0]){3})/', $this->text) === 1
                => "UTF-16 or UTF-32 text with no byte order mark. Name its encoding, as in withEncoding('UTF-16LE')",
            str_starts_with($this->text, "\x1F\x8B") => 'compressed with gzip. End its name with .gz',
            str_starts_with($this->text, "\x28\xB5\x2F\xFD") => 'compressed with zstd. End its name with .zst',
            str_starts_with($this->text, "PK\x03\x04"),
            str_starts_with($this->text, "\xD0\xCF\x11\xE0"),
                => 'a ZIP archive or a workbook. Unpack it, or export the sheet as CSV',
            str_starts_with($this->text, "PAR1\x15") => 'a Parquet file. Read it with from_parquet()',
            default => null,
        };
    }

    public function afterByteOrderMark(): self
    {
        return str_starts_with($this->text, "\xEF\xBB\xBF") ? new self($this->text, $this->isWholeFile, 3) : $this;
    }

    /** Excel takes a first line of `sep=;` as the name of the separator. */
    public function afterSeparatorLine(): self
    {
        $line = [];

        if (preg_match('/("?)sep=([^\r\n"])\1(?:\r\n?|\n|\z)/Ai', $this->text, $line, offset: $this->start) !== 1) {
            return $this;
        }

        return new self($this->text, $this->isWholeFile, $this->start + strlen($line[0]), $line[2]);
    }

    public function afterLines(int $lines): self
    {
        $size = strlen($this->text);
        $start = $this->start;

        for (; $lines > 0 && $start < $size; $lines--) {
            $lineEnd = $start + strcspn($this->text, "\r\n", $start);
            $start = RecordParser::afterLineBreak($this->text, $lineEnd, $this->isWholeFile) ?? $size;
        }

        return new self($this->text, $this->isWholeFile, $start, $this->announcedSeparator);
    }
}

<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Detector;

use Flow\ETL\Adapter\CSV\IO\Records\RecordParser;

/** @internal The first bytes of a file, and the position in them at which records may start. */
final readonly class Head
{
    public const BYTES = 4096;

    /** The blank lines before a comment, or before the fence of a Markdown block. `#fff` and `#,name` are neither. */
    private const COMMENT = '/[\r\n]*+(?=#[ #=-]|#\w++: |#[\r\n]|```\w*+[\r\n])/A';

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

        return $this->at($start);
    }

    public function at(int $start): self
    {
        return new self($this->text, $this->isWholeFile, $start, $this->announcedSeparator);
    }

    /**
     * Comments are taken line by line, since their quotes need not pair up.
     *
     * @return array{null|self, self} from the last of the comments at the top, and from the line after it
     */
    public function comments(): array
    {
        [$last, $rest, $blanks] = [null, $this, []];

        while (preg_match(self::COMMENT, $this->text, $blanks, offset: $rest->start) === 1) {
            $last = $this->at($rest->start + strlen($blanks[0]));
            $rest = $last->afterLines(1);
        }

        return [$last, $rest];
    }
}

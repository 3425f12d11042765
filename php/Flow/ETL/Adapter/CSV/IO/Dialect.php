<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;

/** @internal The bytes that give a CSV file its structure. */
final readonly class Dialect
{
    /**
     * @param non-empty-string $separator
     * @param non-empty-string $enclosure
     * @param null|non-empty-string $escape
     * @param bool $isPadded whether the spaces around an unquoted cell are there only for the eye
     */
    private function __construct(
        public string $separator,
        public string $enclosure,
        public ?string $escape,
        public bool $isPadded = false,
    ) {}

    public static function of(string $separator, string $enclosure = '"', ?string $escape = null): self
    {
        if ($separator === $enclosure || $separator === $escape) {
            throw new InvalidArgumentException(
                "The CSV separator ({$separator}) must differ from the enclosure and the escape.",
            );
        }

        return new self(
            self::byte('separator', $separator),
            self::byte('enclosure', $enclosure),
            // An enclosure that escapes itself is plain doubling, which always works.
            $escape === null || $escape === '' || $escape === $enclosure ? null : self::byte('escape', $escape),
        );
    }

    /** @return non-empty-string */
    public static function byte(string $role, string $value): string
    {
        if ($value === '' || strlen($value) > 1 || $value === "\n" || $value === "\r") {
            throw new InvalidArgumentException(sprintf(
                'The CSV %s must be one byte and not a line break, but "%s" was given.%s',
                $role,
                addcslashes($value, "\r\n"),
                $value === '\t' ? ' For a tab, write "\t" in double quotes.' : '',
            ));
        }

        return $value;
    }

    /** Whether a line between two others is empty or holds only separators and spaces. */
    public function hasBlankLine(string $text): bool
    {
        return preg_match('/(?>\r?\n|\r)[ ' . preg_quote($this->separator, '/') . ']*+[\r\n]/', $text) === 1;
    }

    public function padded(): self
    {
        return new self($this->separator, $this->enclosure, $this->escape, $this->allowsPadding());
    }

    /** Whether spaces may stand around a quoted field. */
    public function allowsPadding(): bool
    {
        return $this->separator !== ' ' && $this->enclosure !== ' ';
    }
}

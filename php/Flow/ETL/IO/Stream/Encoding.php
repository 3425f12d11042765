<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Stream;

use Flow\ETL\Foundation\Exception\StreamException;
use Generator;

/**
 * A character encoding that mbstring knows, and the way from it to UTF-8.
 *
 * @internal
 */
final class Encoding
{
    /** The longer first, as UTF-32LE's starts with that of UTF-16LE. */
    private const MARKS = [
        'UTF-32LE' => "\xFF\xFE\0\0",
        'UTF-32BE' => "\0\0\xFE\xFF",
        'UTF-16LE' => "\xFF\xFE",
        'UTF-16BE' => "\xFE\xFF",
        'UTF-8' => "\xEF\xBB\xBF",
    ];

    /** Entries in mbstring's list that are not character encodings. */
    private const NOT_TEXT = ['BASE64', 'UUENCODE', 'HTML-ENTITIES', 'Quoted-Printable', '7bit', '8bit'];

    private const LONGEST_CHARACTER = 4;

    private function __construct(
        public readonly string $name,
    ) {}

    /**
     * A byte order mark wins over the named encoding, and comes out as UTF-8's. With neither, bytes pass as they are.
     *
     * @param Generator<int, string> $blocks
     * @return Generator<int, string> with the keys of the blocks
     */
    public static function decode(Generator $blocks, ?self $named, string $uri): Generator
    {
        [$pending, $read, $encoding, $lines] = ['', 0, false, new Lines()];

        foreach ($blocks as $read => $block) {
            $pending .= $block;

            if ($encoding === false && strlen($pending) < self::LONGEST_CHARACTER) {
                continue;
            }

            $encoding = $encoding === false ? self::choose($pending, $named, $uri) : $encoding;
            [$text, $pending] = $encoding?->convert($pending, $lines, $uri) ?? [$pending, ''];

            yield $read => $text;
        }

        if ($pending !== '') {
            $encoding = $encoding === false ? self::choose($pending, $named, $uri) : $encoding;

            yield $read => $encoding?->convert($pending, $lines, $uri, isLast: true)[0] ?? $pending;
        }
    }

    /** Whether a text starts with the byte order mark of UTF-16 or UTF-32. */
    public static function hasWideMark(string $start): bool
    {
        return (self::marked($start) ?? 'UTF-8') !== 'UTF-8';
    }

    public static function named(string $name): self
    {
        foreach (array_diff(mb_list_encodings(), self::NOT_TEXT) as $known) {
            if (in_array(strtolower($name), array_map(strtolower(...), [
                $known,
                ...mb_encoding_aliases($known),
            ]), true)) {
                return new self($known);
            }
        }

        throw StreamException::unknownEncoding($name);
    }

    private static function choose(string $start, ?self $named, string $uri): ?self
    {
        $marked = self::marked($start);

        if ($marked !== null) {
            return $marked === 'UTF-8' && $named === null ? null : new self($marked);
        }

        return $named !== null && in_array($named->name, ['UTF-16', 'UTF-32', 'UCS-2', 'UCS-4'], true)
            ? throw StreamException::unknownByteOrder($uri, $named->name)
            : $named;
    }

    private static function marked(string $start): ?string
    {
        foreach (self::MARKS as $name => $mark) {
            if (str_starts_with($start, $mark)) {
                return $name;
            }
        }

        return null;
    }

    /** @return array{string, string} the text, and the bytes that must wait for the next block */
    private function convert(string $bytes, Lines $lines, string $uri, bool $isLast = false): array
    {
        $ready = $isLast || !$this->shifts() ? strlen($bytes) : strlen($bytes) - strcspn(strrev($bytes), "\r\n");
        $length = $this->wholeCharacters($bytes, $ready);

        if ($length === null || $isLast && $length < $ready) {
            $valid = $length ?? $this->validStart($bytes);
            $lines->add($this->toUtf8(substr($bytes, 0, $valid)));

            throw StreamException::invalidText($uri, $this->name, $lines->line, substr($bytes, $valid, 4));
        }

        $text = $this->toUtf8(substr($bytes, 0, $length));
        $lines->add($text);

        return [$text, substr($bytes, $length)];
    }

    /** Such an encoding switches between character sets, and is sure to be back in the first only after a line. */
    private function shifts(): bool
    {
        return preg_match('/^(?:ISO-2022|JIS|CP5022|HZ|UTF-?7)/', $this->name) === 1;
    }

    private function toUtf8(string $bytes): string
    {
        return $this->name === 'UTF-8' ? $bytes : (string) mb_convert_encoding($bytes, 'UTF-8', $this->name);
    }

    /** How many bytes come before the first that is not valid. */
    private function validStart(string $bytes): int
    {
        [$good, $bad] = [0, strlen($bytes)];

        while (($bad - $good) > 1) {
            $middle = intdiv($good + $bad, 2);
            [$good, $bad] = $this->wholeCharacters($bytes, $middle) === null ? [$good, $middle] : [$middle, $bad];
        }

        return $this->wholeCharacters($bytes, $good) ?? 0;
    }

    /** The length without a character that it cuts in two, or null if the bytes are invalid before that. */
    private function wholeCharacters(string $bytes, int $length): ?int
    {
        for ($end = $length; $end >= 0 && $end > ($length - self::LONGEST_CHARACTER); $end--) {
            if (mb_check_encoding(substr($bytes, 0, $end), $this->name)) {
                return $end;
            }
        }

        return null;
    }
}

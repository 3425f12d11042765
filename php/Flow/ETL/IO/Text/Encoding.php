<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Text;

use Flow\ETL\Foundation\Exception\StreamException;
use Flow\ETL\Foundation\Warnings;
use Flow\ETL\Values\Column\Extension;
use Flow\Filesystem\Path\Address;
use Flow\Native\Codec;
use Generator;

/**
 * A character encoding that mbstring or iconv knows, and the way from it to UTF-8.
 *
 * @internal
 */
final class Encoding
{
    /** Entries in mbstring's list that are not character encodings. */
    private const NOT_TEXT = ['BASE64', 'UUENCODE', 'HTML-ENTITIES', 'Quoted-Printable', '7bit', '8bit'];

    /** Those that the extension decodes as mbstring does. */
    private const NATIVE = '/^(?:UTF-8|UTF-16[LB]E|Windows-125[124]|ISO-8859-\d+|KOI8-R|CP866)$/D';

    /** The code pages that mbstring lacks. Each has one byte for a character. */
    public const BY_ICONV = '/^(?:windows-|cp)125[035678]$/Di';

    private const DECLARED_IN_XML = 'declared in XML';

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
        [$pending, $read, $lines] = ['', 0, new Lines()];

        $needed = $named?->name === self::DECLARED_IN_XML ? XmlDeclaration::BYTES : self::LONGEST_CHARACTER;

        for (; $blocks->valid() && strlen($pending . $blocks->current()) < $needed; $blocks->next()) {
            [$pending, $read] = [$pending . $blocks->current(), $blocks->key()];
        }

        $encoding = self::choose($pending . $blocks->current(), $named?->of($pending . $blocks->current()), $uri);

        for (; $blocks->valid(); $blocks->next()) {
            [$bytes, $read] = [$pending . $blocks->current(), $blocks->key()];
            [$text, $length] = $encoding?->convertWhole($bytes, $lines, $uri) ?? [$bytes, strlen($bytes)];
            $pending = substr($bytes, $length);

            yield $read => $text;
        }

        yield $read => $encoding?->convert($pending, $lines, $uri) ?? $pending;
    }

    /** Whichever each file declares. */
    public static function declaredInXml(): self
    {
        return new self(self::DECLARED_IN_XML);
    }

    /** That of a text with this start; null if its bytes pass as they are. */
    public function of(string $start): ?self
    {
        if ($this->name !== self::DECLARED_IN_XML) {
            return $this;
        }

        $name = XmlDeclaration::encoding(substr($start, 0, XmlDeclaration::BYTES));

        return $name === null ? null : self::named($name);
    }

    public static function named(string $name): self
    {
        if (preg_match(self::BY_ICONV, $name) === 1 && function_exists('iconv')) {
            return new self($name);
        }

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
        $marked = ByteOrderMark::encoding($start);

        if ($marked !== null) {
            return $marked === 'UTF-8' && $named === null ? null : new self($marked);
        }

        return $named !== null && in_array($named->name, ['UTF-16', 'UTF-32', 'UCS-2', 'UCS-4'], true)
            ? throw StreamException::unknownByteOrder($uri, $named->name)
            : $named;
    }

    /** @return array{string, int} the text of the whole characters, and how many bytes they took */
    private function convertWhole(string $bytes, Lines $lines, string $uri): array
    {
        $isNative = preg_match(self::NATIVE, $this->name) === 1 && Extension::problem() === null;

        for ($cut = 0; $isNative && $cut < min(self::LONGEST_CHARACTER, strlen($bytes)); $cut++) {
            $text = Codec::decode($this->name, substr($bytes, 0, strlen($bytes) - $cut));

            if ($text !== null) {
                $lines->add($text);

                return [$text, strlen($bytes) - $cut];
            }
        }

        $length = preg_match(self::BY_ICONV, $this->name) === 1 ? strlen($bytes) : $this->wholeLength($bytes);

        return [$this->convert(substr($bytes, 0, $length), $lines, $uri), $length];
    }

    /** mbstring would put a question mark for invalid bytes, and only counts them. */
    private function convert(string $bytes, Lines $lines, string $uri): string
    {
        if (preg_match(self::BY_ICONV, $this->name) === 1) {
            return $this->convertByIconv($bytes, $lines, $uri);
        }

        $invalid = mb_get_info('illegal_chars');
        $text = (string) mb_convert_encoding($bytes, 'UTF-8', $this->name);

        if (mb_get_info('illegal_chars') === $invalid) {
            $lines->add($text);

            return $text;
        }

        $valid = strspn($bytes ^ mb_scrub($bytes, $this->name), "\0");
        $lines->add((string) mb_convert_encoding(substr($bytes, 0, $valid), 'UTF-8', $this->name));

        throw StreamException::invalidText($uri, $this->name, $lines->line, substr($bytes, $valid, 4));
    }

    private function convertByIconv(string $bytes, Lines $lines, string $uri): string
    {
        $text = Warnings::toException(
            '"' . Address::shown($uri) . "\" is not valid {$this->name} at or after line {$lines->line}",
            fn(): string|false => iconv($this->name, 'UTF-8', $bytes),
        );
        $lines->add($text);

        return $text;
    }

    /** The length of a block without what must wait for the next: a character that it cuts in two. */
    private function wholeLength(string $bytes): int
    {
        // These switch between character sets, and are sure to be back in the first only after a line.
        if (preg_match('/^(?:ISO-2022|JIS|CP5022|HZ|UTF-?7)/', $this->name) === 1) {
            return strlen($bytes) - strcspn(strrev($bytes), "\r\n");
        }

        for ($cut = 0; $cut < self::LONGEST_CHARACTER; $cut++) {
            if (mb_check_encoding(substr($bytes, 0, max(0, strlen($bytes) - $cut)), $this->name)) {
                return strlen($bytes) - $cut;
            }
        }

        return strlen($bytes);
    }
}

<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\XML\IO\Records;

/**
 * Expands references: to characters, and to the entities that a file's own DOCTYPE declares. Nothing is ever loaded.
 *
 * @internal
 */
final class Entities
{
    private const BUILT_IN = ['&amp;' => '&', '&lt;' => '<', '&gt;' => '>', '&quot;' => '"', '&apos;' => "'"];

    private const REFERENCE = '&(?:#x?[0-9A-Fa-f]++|' . Syntax::NAME . ');';

    private const DEEPEST = 16;

    /** Entities may add this much at once, and in the long run so many bytes for each that is read. */
    private const MOST_BYTES = 1 << 20;
    private const BYTES_PER_BYTE = 10;

    /** What a reference counts as besides, so that empty entities are limited too. */
    private const STEP_BYTES = 24;

    /** @var array<string, ?string> null for an external one */
    private array $declared = [];

    private int $allowance = self::MOST_BYTES;

    /** @param string $subset what stands in the brackets of a DOCTYPE */
    public function declare(string $subset): void
    {
        [$space, $quoted, $found] = [Syntax::SPACE, Syntax::QUOTED, []];
        $entity = "<!ENTITY{$space}++(" . Syntax::NAME . "){$space}++({$quoted})?";
        preg_match_all("~{$entity}|{$quoted}|" . Syntax::REMARK . '~', $subset, $found, PREG_SET_ORDER);

        foreach ($found as $declaration) {
            if (isset($declaration[1])) {
                $this->declared += [$declaration[1] => isset($declaration[2]) ? substr($declaration[2], 1, -1) : null];
            }
        }
    }

    public function areDeclared(): bool
    {
        return $this->declared !== [];
    }

    /** Says that so many more bytes have been read. */
    public function allow(int $bytes): void
    {
        $this->allowance = min(self::MOST_BYTES, $this->allowance + (self::BYTES_PER_BYTE * $bytes));
    }

    /**
     * @param string $text with no markup but CDATA sections
     * @param int $offset of its row
     * @throws Malformed
     */
    public function decode(string $text, int $offset, int $depth = 0): string
    {
        return \strpbrk($text, '&<') === false
            ? $text
            : (string) preg_replace_callback(
                '~' . Syntax::CDATA . '|' . self::REFERENCE . '|&[^&<]{0,12}~',
                fn(array $found): string => self::BUILT_IN[$found[0]] ?? match (true) {
                    $found[0][0] === '<' => substr($found[0], strlen('<![CDATA['), -strlen(']]>')),
                    str_starts_with($found[0], '&#') => self::character($found[0]),
                    default => $this->expand($found[0], $offset, $depth),
                },
                $text,
            );
    }

    /**
     * Markup that no longer needs the DOCTYPE.
     *
     * @throws Malformed
     */
    public function inline(string $markup, int $offset): string
    {
        return $this->declared === []
            ? $markup
            : (string) preg_replace_callback(
                '~' . Syntax::CDATA . '|' . Syntax::REMARK . '|&(' . Syntax::NAME . ');~',
                fn(array $found): string => array_key_exists($found[1] ?? '', $this->declared)
                    && !isset(self::BUILT_IN[$found[0]])
                        ? strtr($this->expand($found[0], $offset, 0), array_flip(self::BUILT_IN))
                        : $found[0],
                $markup,
            );
    }

    private static function character(string $reference): string
    {
        $digits = [];
        $code = preg_match('/^&#(?:0*(\d{1,7})|x0*([\da-fA-F]{1,6}));$/D', $reference, $digits) === 1
            ? intval($digits[2] ?? $digits[1], isset($digits[2]) ? 16 : 10)
            : 0;
        $character = $code === 0 ? false : mb_chr($code, 'UTF-8');

        return $character === false ? throw new Malformed(Faults::reference($reference)) : $character;
    }

    private function expand(string $reference, int $offset, int $depth): string
    {
        $name = substr($reference, 1, -1);

        if (!str_ends_with($reference, ';') || !array_key_exists($name, $this->declared)) {
            throw new Malformed(Faults::reference($reference));
        }

        $value = $this->declared[$name] ?? throw new Malformed(Faults::entity(
            $name,
            'is external, and is never loaded',
        ));
        $this->allowance -= self::STEP_BYTES + strlen($value);

        if ($this->allowance < 0 || $depth >= self::DEEPEST) {
            throw new Malformed(Faults::expansion(), $offset);
        }

        // XML replaces characters as it reads the declaration, and reads the result again where it is used.
        $value = (string) preg_replace_callback(
            '/&#\w++;/',
            static fn(array $found): string => self::character($found[0]),
            $value,
        );

        return match (true) {
            !mb_check_encoding($value, 'UTF-8') => throw new Malformed(Faults::notUtf8()),
            str_contains($value, '<') => throw new Malformed(Faults::entity($name, 'holds markup')),
            default => $this->decode($value, $offset, $depth + 1),
        };
    }
}

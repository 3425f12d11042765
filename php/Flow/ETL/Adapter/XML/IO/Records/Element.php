<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\XML\IO\Records;

use Flow\ETL\Adapter\XML\IO\Names;

/** @internal An element as it is written, or one of its attributes. */
final class Element
{
    /** @var list<self> */
    public array $children = [];

    /** Where the content ends in the file. */
    public int $end = 0;

    /**
     * @param string $name an attribute's has the prefix of its field
     * @param string $tag what follows the name in the start tag
     * @param string $own the content without children, comments and instructions
     * @param int $start where the content starts in the file
     */
    public function __construct(
        public readonly string $name,
        public readonly string $tag = '',
        public string $own = '',
        public readonly int $start = 0,
        public readonly bool $isAttribute = false,
    ) {}

    /** @return array<string, string> with their quotes, by name */
    public function namespaces(): array
    {
        $found = $this->pairs();

        return array_filter(
            array_combine($found[1], $found[2]),
            static fn(string $name): bool => $name === 'xmlns' || str_starts_with($name, 'xmlns:'),
            ARRAY_FILTER_USE_KEY,
        );
    }

    /** @return list<self> those that hold data */
    public function attributes(): array
    {
        [$attributes, $found] = [[], $this->tag === '' ? [[], [], []] : $this->pairs()];

        foreach ($found[1] as $index => $name) {
            if ($name !== 'xmlns' && $name !== 'xsi:nil' && !\str_starts_with($name, 'xmlns:')) {
                $attributes[] = new self(
                    Names::ATTRIBUTE_PREFIX . $name,
                    own: \substr($found[2][$index], 1, -1),
                    isAttribute: true,
                );
            }
        }

        return $attributes;
    }

    /** Whether it has more than white space beside its children. */
    public function hasText(): bool
    {
        return $this->isAttribute || !Syntax::isBlank($this->own);
    }

    public function isEmpty(): bool
    {
        return $this->children === [] && !$this->hasText() && $this->attributes() === [];
    }

    /**
     * Without that of its children. Null for an element that has none.
     *
     * @throws Malformed
     */
    public function text(Record $record): ?string
    {
        $text = $this->own;

        if ($this->isAttribute) {
            return $record->entities->decode(
                \strtr(\str_replace("\r\n", ' ', $text), "\t\r\n", '   '),
                $record->offset,
            );
        }

        $inner = \trim($text, Syntax::BLANKS);
        $text = $inner === $text ? $text : self::withoutIndentation($text);

        return $text === '' || $inner === '' && $this->children !== []
            ? null
            : $record->entities->decode(self::lines($text), $record->offset);
    }

    /**
     * The content as it is written.
     *
     * @throws Malformed
     */
    public function markup(Record $record): string
    {
        $content = substr($record->text, $this->start - $record->offset, $this->end - $this->start);

        return $record->entities->inline(self::lines(trim($content, Syntax::BLANKS)), $record->offset);
    }

    /** White space at an edge is layout if it has a line break, or stands beside a CDATA section. */
    private static function withoutIndentation(string $text): string
    {
        $rest = ltrim($text, Syntax::BLANKS);
        $spaces = substr($text, 0, strlen($text) - strlen($rest));
        $text = strpbrk($spaces, "\r\n") !== false || str_starts_with($rest, '<![CDATA[') ? $rest : $text;
        $rest = rtrim($text, Syntax::BLANKS);

        return strpbrk(substr($text, strlen($rest)), "\r\n") !== false || str_ends_with($rest, ']]>') ? $rest : $text;
    }

    private static function lines(string $text): string
    {
        return \str_contains($text, "\r") ? \str_replace(["\r\n", "\r"], "\n", $text) : $text;
    }

    /** @return array{list<string>, list<string>, list<string>} */
    private function pairs(): array
    {
        $found = [];
        \preg_match_all('~(' . Syntax::NAME . ')[^"\']++(' . Syntax::QUOTED . ')~', $this->tag, $found);

        /** @var array{list<string>, list<string>, list<string>} */
        return $found;
    }
}

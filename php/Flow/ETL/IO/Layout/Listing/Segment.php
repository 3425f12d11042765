<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Listing;

use Flow\ETL\IO\Layout\Partition\RunId;
use Flow\Filesystem\Path\PartitionPath;
use Flow\Filesystem\Path\Wildcards;

/**
 * The part of a path pattern between two slashes.
 *
 * @internal
 */
final class Segment
{
    /** The same few names recur in every partition, so this many verdicts are kept. */
    private const REMEMBERED = 1024;

    /** @var array<array-key, array<array-key, ?string>|false> by name, which ends in a slash for a directory */
    private array $verdicts = [];

    /**
     * @param ?string $regex null if the segment matches only its own text
     * @param list<string> $placeholders the column of each group in the regex
     */
    private function __construct(
        public readonly string $text,
        private readonly ?string $regex,
        private readonly array $placeholders = [],
    ) {}

    public static function literal(string $text): self
    {
        return new self($text, null);
    }

    public static function parse(string $text): self
    {
        [$regex, $placeholders] = strpbrk($text, '*?[{') === false ? [null, []] : Wildcards::compile($text);

        return new self($text, $regex, $placeholders);
    }

    /** @param list<string> $extensions none for any file */
    public static function withExtension(array $extensions, bool $orNone): self
    {
        $regex = '~' . ($orNone ? '^[^.]+$|' : '') . '\.' . self::anyOf($extensions) . '$~iD';

        return new self('*', $extensions === [] ? '~^~' : $regex);
    }

    /** @return list<string> the partition columns that every name matched by this segment carries */
    public function columns(bool $isDirectory): array
    {
        $column = $isDirectory ? $this->directoryColumn() : null;

        return $column === null ? $this->placeholders : [$column, ...$this->placeholders];
    }

    public function isLiteral(): bool
    {
        return $this->regex === null;
    }

    public function isRecursive(): bool
    {
        return $this->text === '**';
    }

    /** @return ?array<array-key, ?string> the partition values in the name, or null if it does not match */
    public function match(string $name, bool $isDirectory): ?array
    {
        $key = $isDirectory ? "{$name}/" : $name;
        $known = $this->verdicts[$key] ?? null;

        if ($known !== null) {
            return $known === false ? null : $known;
        }

        // An appended file goes with the name that it stands beside.
        $plain = $isDirectory || strlen($name) < 19 ? null : RunId::split($name)[0] ?? null;
        $values = ($plain === null ? null : $this->values($plain, false)) ?? $this->values($name, $isDirectory);

        if (count($this->verdicts) < self::REMEMBERED) {
            $this->verdicts[$key] = $values ?? false;
        }

        return $values;
    }

    /** Whether columns() is all that a matching directory can carry. */
    public function namesItsColumns(): bool
    {
        return $this->regex === null || $this->placeholders !== [] || $this->directoryColumn() !== null;
    }

    /** @param list<string> $texts */
    private static function anyOf(array $texts): string
    {
        return '(?:' . implode('|', array_map(static fn(string $text): string => preg_quote($text, '~'), $texts)) . ')';
    }

    private function directoryColumn(): ?string
    {
        $column = strstr($this->text, '=', before_needle: true);

        if ($column === false || $column === '' || $this->regex !== null && strpbrk($column, '*?[{') !== false) {
            return null;
        }

        return rawurldecode($column);
    }

    /** @return ?array<array-key, ?string> */
    private function values(string $name, bool $isDirectory): ?array
    {
        $values = $isDirectory ? PartitionPath::parse($name) : [];

        if ($name === $this->text && $this->placeholders === []) {
            return $values;
        }

        $groups = [];

        if ($this->regex === null || preg_match($this->regex, $name, $groups) !== 1) {
            return null;
        }

        if (PartitionPath::isHidden($name) && $values === [] && $name !== '_metadata' && $name !== '_common_metadata') {
            return null;
        }

        // In a name that a placeholder matched, "=" belongs to the value.
        $values = $this->placeholders !== [] && $this->directoryColumn() === null ? [] : $values;

        foreach ($this->placeholders as $index => $column) {
            $values[$column] = PartitionPath::decodePlaceholder($column, $groups[$index + 1]);
        }

        return $values;
    }
}

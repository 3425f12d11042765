<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Table;

/** @internal A record near the top or the end of a file, which may or may not belong to the table. */
final class Line
{
    /** @var array<int, string> the cells that are not blank, trimmed, by position */
    public readonly array $filled;

    /** @var null|array<int, Look> */
    private ?array $looks = null;

    /**
     * @param bool $isSetApart whether a blank line stands above it
     * @param list<string> $nullValues
     */
    public function __construct(
        public readonly Record $record,
        public readonly int $start,
        public readonly bool $isSetApart = false,
        private readonly array $nullValues = [],
    ) {
        $this->filled = array_diff(array_map(trim(...), $record->cells), ['']);
    }

    /** @param list<self> $lines */
    public static function lookOfColumn(array $lines, int $position): Look
    {
        return Look::ofMost(array_filter(array_map(
            static fn(self $line): ?Look => $line->looks()[$position] ?? null,
            $lines,
        )));
    }

    /** The cells up to the last that is filled. */
    public function extent(): int
    {
        return (array_key_last($this->filled) ?? -1) + 1;
    }

    /** Whether it has as many cells as the names above it, give or take blank ones at the end. */
    public function fitsUnder(self $names): bool
    {
        $width = count($names->record->cells);

        return $this->record->fits(max(min(count($this->record->cells), $width), $names->extent()));
    }

    /** Years aside, which may be names. */
    public function holdsValues(): bool
    {
        return array_filter($this->values(), static fn(Look $look): bool => $look !== Look::Year) !== [];
    }

    /** @return array<int, Look> by position, for the cells that are no words */
    public function values(): array
    {
        return array_filter($this->looks(), static fn(Look $look): bool => $look !== Look::Word);
    }

    /** @return array<int, Look> by position, for the cells that are not missing */
    public function looks(): array
    {
        return $this->looks ??= array_filter(array_map(Look::of(...), array_diff($this->filled, $this->nullValues)));
    }

    /**
     * @param list<self> $rows
     * @return array<int, self> those that do not fit under it
     */
    public function misfits(array $rows): array
    {
        return array_filter($rows, fn(self $row): bool => !$row->fitsUnder($this));
    }

    /**
     * The cells that stand out as names: those over a column of values that are of another kind. Years do so
     * over other numbers, unless the line has such numbers too.
     *
     * @param list<self> $rows
     * @return array<int, string> by position
     */
    public function namesOver(array $rows): array
    {
        $names = [];

        foreach ($this->looks() as $position => $look) {
            $column = self::lookOfColumn($rows, $position);

            if (
                $column !== Look::Word
                && (
                    !$look->isLike($column)
                    || $look === Look::Year
                    && $column === Look::Number
                    && !$this->holdsValues()
                )
            ) {
                $names[$position] = $this->filled[$position];
            }
        }

        return $names;
    }

    /**
     * Whether a cell comes again beneath it, which a name does not.
     *
     * @param list<self> $rows
     */
    public function recursIn(array $rows): bool
    {
        return (
            array_filter($rows, fn(self $row): bool => array_intersect_assoc($row->filled, $this->filled) !== []) !== []
        );
    }

    public function text(): string
    {
        return implode(', ', $this->record->cells);
    }
}

<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Spelling;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;

/** @internal What the user said about the spelling of numbers and dates, for single columns or for all. */
final readonly class Formats
{
    /** No column has an empty name. */
    private const ALL = '';

    /** @param array<string, array<array-key, string>> $settings by the value of a ColumnKind, then by column */
    public function __construct(
        private array $settings = [],
    ) {}

    /** @param array<array-key, string> $columns none means all */
    public function withDecimalSeparator(string $separator, array $columns): self
    {
        return $this->with(ColumnKind::Float, self::decimalSeparator($separator), $columns);
    }

    /** @return '.'|',' */
    public static function decimalSeparator(string $separator): string
    {
        return $separator === '.' || $separator === ','
            ? $separator
            : throw new InvalidArgumentException("The decimal separator must be \".\" or \",\", not \"{$separator}\".");
    }

    /** @param array<array-key, string> $columns none means all */
    public function withDateFormat(ColumnKind $kind, string $format, array $columns): self
    {
        if ($format === '' || str_contains($format, "\0")) {
            throw new InvalidArgumentException('A date format cannot be empty or hold a NUL. An example is "d/m/Y".');
        }

        if (
            $kind === ColumnKind::Date
            && strpbrk((string) preg_replace('/\\\\./s', '', $format), 'gGhHisU') !== false
        ) {
            throw new InvalidArgumentException("The format \"{$format}\" has a time. Give it to withDateTimeFormat().");
        }

        return $this->with($kind, $format, $columns);
    }

    public function number(string $column): ?RegionalNumber
    {
        $separator = $this->setting(ColumnKind::Float, $column);

        return $separator === null ? null : new RegionalNumber($separator === ',' ? ',' : '.');
    }

    public function date(string $column): ?FormattedDate
    {
        $date = $this->setting(ColumnKind::Date, $column);
        $dateTime = $this->setting(ColumnKind::DateTime, $column);

        return $date === null && $dateTime === null ? null : new FormattedDate($date, $dateTime);
    }

    public function hasDates(): bool
    {
        return isset($this->settings[ColumnKind::Date->value]) || isset($this->settings[ColumnKind::DateTime->value]);
    }

    /** What the user took this column for, by naming it in a setting. */
    public function expectedKind(string $column): ?ColumnKind
    {
        foreach ([ColumnKind::DateTime, ColumnKind::Date, ColumnKind::Float] as $kind) {
            if (isset($this->settings[$kind->value][$column])) {
                return $kind;
            }
        }

        return null;
    }

    /** @return array<array-key, Spelling> by column */
    public function forDeclared(Schema $schema): array
    {
        $spellings = [];

        foreach ($this->settings === [] ? [] : $schema->all() as $column) {
            $spellings[$column->name()] = match (ColumnKind::of($column->type())) {
                ColumnKind::Integer, ColumnKind::Float, ColumnKind::Decimal => $this->number($column->name()),
                ColumnKind::Date, ColumnKind::DateTime => $this->date($column->name()),
                default => null,
            };
        }

        return array_filter($spellings);
    }

    /** A misspelt name would leave its column without the setting, so it throws. */
    public function checkNames(Schema $schema): void
    {
        foreach ($schema->count() === 0 ? [] : $this->settings as $byColumn) {
            foreach (array_diff(array_keys($byColumn), [self::ALL]) as $column) {
                $schema->indexOf((string) $column);
            }
        }
    }

    /** @param array<array-key, string> $columns */
    private function with(ColumnKind $kind, string $setting, array $columns): self
    {
        $settings = $this->settings;

        foreach ($columns === [] ? [self::ALL] : $columns as $column) {
            $settings[$kind->value][$column] = $setting;
        }

        return new self($settings);
    }

    private function setting(ColumnKind $kind, string $column): ?string
    {
        return $this->settings[$kind->value][$column] ?? $this->settings[$kind->value][self::ALL] ?? null;
    }
}

<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database\Write;

use Flow\ETL\Foundation\Exception\DatabaseException;
use Flow\ETL\IO\Database\Sql\Binding;
use Flow\ETL\IO\Database\Sql\Engine;
use Flow\ETL\IO\Database\SqlText;
use Flow\ETL\Values\Column\Column;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Value\Decimals;
use Flow\Types\Value\Temporal;

/**
 * Turns columns into parameters, and refuses the values that the database would change without a word.
 *
 * @internal
 */
final class Bindings
{
    /**
     * @param list<string> $matched the columns by which rows are looked up
     * @param int $offset of MySQL's session, in seconds east of UTC
     */
    public function __construct(
        private readonly Target $target,
        private readonly array $matched,
        private readonly int $offset,
    ) {}

    /** @return array{list<mixed>, Binding} the values, and what they are bound as */
    public function of(string $name, Column $column): array
    {
        $engine = $this->target->engine;
        $kind = ColumnKind::of($column->type());
        $isWhole = $kind === ColumnKind::Integer || $kind === ColumnKind::Boolean;

        // Beside a number, MySQL compares text as a number: 0 would equal 'ABC', and 123 '123-B'.
        if ($isWhole && $engine === Engine::MySql && $this->target->affinity($name) === Affinity::Text) {
            return [
                array_map(static fn(mixed $value): ?string => $value === null
                    ? null
                    : (string) (int) $value, $column->physicals()),
                Binding::Text,
            ];
        }

        $bound = match ($kind) {
            ColumnKind::Integer => Binding::Integer,
            // DBAL's pgsql driver sends false as the empty string, so PostgreSQL gets the word.
            ColumnKind::Boolean => $engine === Engine::PostgreSql ? null : Binding::Boolean,
            ColumnKind::Binary => Binding::Bytes,
            default => null,
        };

        return (
            $bound !== null
                ? [$column->physicals(), $bound]
                : [
                    match ($engine) {
                        Engine::PostgreSql => $this->forPostgres($name, $column),
                        Engine::MySql => $this->forMySql($name, $column),
                        Engine::Sqlite => $this->forSqlite($name, $column),
                        Engine::Other => $this->texts($name, $column),
                    },
                    Binding::Text,
                ]
        );
    }

    /** @return list<?string> */
    private function forPostgres(string $name, Column $column): array
    {
        $texts = $this->target->postgres->texts($name, $column) ?? SqlText::of($column);

        // The driver would silently drop the rest of the text.
        return str_contains(implode('', $texts), "\0") ? throw DatabaseException::zeroByte($name) : $texts;
    }

    /** @return list<?string> */
    private function forMySql(string $name, Column $column): array
    {
        $affinity = $this->target->affinity($name);

        if ($affinity === Affinity::Instant && ColumnKind::of($column->type()) === ColumnKind::DateTime) {
            $shift = $this->offset * Temporal::SECOND;
            $local = array_map(static fn(mixed $micros): ?int => is_int($micros)
                ? $micros + $shift
                : null, $column->physicals());

            return SqlText::column($column->type(), $local, utc: '');
        }

        $texts = $this->texts($name, $column);
        $isMatched = in_array($name, $this->matched, true);

        if (
            $affinity === Affinity::Text
            || $affinity === Affinity::None
            || !$isMatched && $affinity !== Affinity::Integer
        ) {
            return $texts;
        }

        foreach (array_filter($texts, is_string(...)) as $text) {
            // Even in strict mode, a DELETE reads as much of a key as it can, and an INSERT rounds to an integer.
            $isWhole =
                $affinity === Affinity::Integer || $affinity === Affinity::Number
                    ? is_numeric($text) && ($isMatched || floor((float) $text) === (float) $text)
                    : preg_match('/^-?\d[-\d:. T]*$/D', $text) === 1;

            if (!$isWhole) {
                throw DatabaseException::unwritable(
                    $name,
                    $text,
                    "which is no value of that column's type in {$this->target->table}. Convert it or filter it out.",
                );
            }
        }

        return $texts;
    }

    /** @return list<?string> */
    private function forSqlite(string $name, Column $column): array
    {
        $texts = $this->texts($name, $column);

        if ($this->target->castsToReal($name)) {
            // Of the texts of floats, only INF and NAN have that letter.
            return !str_contains(implode('', $texts), 'N')
                ? $texts
                : array_map(static fn(?string $text): ?string => match ($text) {
                    'INF' => '9e999',
                    '-INF' => '-9e999',
                    'NAN' => throw DatabaseException::unwritable(
                        $name,
                        $text,
                        'which SQLite has no number for. Replace it with null, or write to a TEXT column.',
                    ),
                    default => $text,
                }, $texts);
        }

        if (
            ColumnKind::of($column->type()) === ColumnKind::Decimal
            && in_array($this->target->affinity($name), [Affinity::Integer, Affinity::Number], true)
        ) {
            foreach ($texts as $text) {
                if ($text !== null && strlen($text) > PHP_FLOAT_DIG && !self::survivesAsNumber($text)) {
                    throw DatabaseException::unwritable(
                        $name,
                        $text,
                        'which SQLite would round to a float. Write it to a TEXT column, or cast it to float.',
                    );
                }
            }
        }

        return $texts;
    }

    private static function survivesAsNumber(string $decimal): bool
    {
        return (
            (string) (int) $decimal === $decimal
            || is_numeric($decimal)
            && Decimals::compare(Decimals::fromFloat((float) $decimal), $decimal) === 0
        );
    }

    /** @return list<?string> */
    private function texts(string $name, Column $column): array
    {
        return SqlText::hasOwnDays($column->type()) && $this->target->affinity($name) === Affinity::Date
            ? SqlText::days($column->type(), $column->physicals())
            : SqlText::of($column, utc: '');
    }
}

<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database;

use Closure;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type;
use Flow\Types\Type\Logical\BinaryType;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DateType;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Logical\JsonType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\TimeType;
use Flow\Types\Type\Logical\UuidType;
use Flow\Types\Type\Native\BooleanType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Types;

/**
 * Asks PostgreSQL for the columns of a query. This takes only SQL, as PHP's drivers do not all
 * describe a result, and ext-pgsql hides the scale of a numeric.
 *
 * @internal
 */
final class PostgresColumns
{
    private const NO_ORDER = 'PostgreSQL gives it as text, since it is money or does not fit a decimal. Cast it to float8 or numeric(38, 2) in the query.';

    /** @var list<string> */
    public readonly array $names;

    /** @var array<int, string> as the server names them */
    public readonly array $types;

    /** @param Closure(string): array<array-key, mixed> $firstRow runs SQL with the query's parameters */
    public function __construct(
        private readonly string $query,
        private readonly Closure $firstRow,
    ) {
        $this->names = array_map(strval(...), array_keys($firstRow('SELECT q.* FROM ' . Subquery::nullRow($query))));
        // COALESCE turns a domain into its base type.
        $this->types = $this->ask($this->names, 'pg_typeof(COALESCE(%s, NULL))::text');
    }

    /**
     * A numeric with no scale, as `sum()` gives, takes the largest among its values. Only that runs the query.
     *
     * @param Closure(string): list<array<array-key, mixed>> $trial runs SQL with each set of parameters, and rolls back
     */
    public function schema(Closure $trial): Schema
    {
        // A number that is read into a field takes the field's scale, and keeps its own if the field has none.
        $tiny = '0.' . str_repeat('0', DecimalType::MAX_PRECISION + 1);
        $zeros = [];

        foreach (['numeric' => $tiny, 'numeric[]' => "[{$tiny}]"] as $type => $json) {
            $zeros += $this->ask(
                array_intersect_key($this->names, array_intersect($this->types, [$type])),
                "json_populate_record(ROW(%s), '{\"f1\": {$json}}')::text",
            );
        }

        $measured = $this->measure(array_intersect_key($this->names, array_intersect($zeros, ["({$tiny})"])), $trial);

        return new Schema(...array_map(
            fn(int $index, string $name): Definition => new Definition(
                $name,
                $measured[$index] ?? self::type($this->types[$index], $zeros[$index] ?? ''),
                true,
            ),
            array_keys($this->names),
            $this->names,
        ));
    }

    /** For a type as a `CREATE TABLE` may spell it. */
    public static function declared(string $sql): Type
    {
        $digits = [];
        $name = strtolower(trim((string) preg_replace('/\s*\(.*\)/', '', $sql)));

        if (str_ends_with($name, '[]')) {
            return new ListType(Types::optional(self::declared(substr(trim($sql), 0, -2))));
        }

        if ($name === 'numeric' || $name === 'decimal') {
            return preg_match('/\( *([1-9]\d*) *(?:, *(\d+) *)?\)/', $sql, $digits) === 1
            && (int) $digits[1] <= DecimalType::MAX_PRECISION
                ? new DecimalType((int) $digits[1], (int) ($digits[2] ?? 0))
                : new StringType(misordering: self::NO_ORDER);
        }

        return self::type(match ($name) {
            'int', 'int2', 'int4', 'int8', 'serial', 'bigserial' => 'bigint',
            'float', 'float4', 'float8' => 'real',
            'bool' => 'boolean',
            'timestamptz' => 'timestamp with time zone',
            'timestamp', 'time' => "{$name} without time zone",
            default => $name,
        }, '');
    }

    /** @return array<array-key, string> what separates the items of each array column */
    public function delimiters(): array
    {
        $arrays = array_filter(
            $this->names,
            fn(int $index): bool => str_ends_with($this->types[$index], '[]'),
            ARRAY_FILTER_USE_KEY,
        );

        return array_combine($arrays, $this->ask(
            $arrays,
            '(SELECT typdelim::text FROM pg_catalog.pg_type WHERE oid = pg_typeof(COALESCE(%s, NULL)))',
        ));
    }

    /**
     * @param array<int, string> $names
     * @param Closure(string): list<array<array-key, mixed>> $trial
     *
     * @return array<int, Type>
     */
    private function measure(array $names, Closure $trial): array
    {
        if ($names === []) {
            return [];
        }

        $records = $trial(sprintf(
            'SELECT %s, %s FROM %s',
            self::each($names, 'max(scale(%s))', 'scale'),
            // NaN and the infinities have no scale, and no decimal holds them.
            self::each(
                $names,
                'max(length(trunc(abs(%1$s))::text) + CASE WHEN scale(%1$s) IS NULL THEN 99 ELSE 0 END)',
                'whole',
            ),
            Subquery::of($this->query),
        ));
        $types = [];

        foreach (array_keys($names) as $index) {
            $scale = (int) max([0, ...array_column($records, "scale{$index}")]);
            $whole = (int) max([0, ...array_column($records, "whole{$index}")]);
            $types[$index] = ($whole + $scale) > DecimalType::MAX_PRECISION
                ? new StringType(misordering: self::NO_ORDER)
                : new DecimalType(DecimalType::MAX_PRECISION, $scale);
        }

        return $types;
    }

    /**
     * @param array<int, string> $names
     *
     * @return array<int, string> the expression's value for each column
     */
    private function ask(array $names, string $expression): array
    {
        if ($names === []) {
            return [];
        }

        $row = ($this->firstRow)(
            'SELECT ' . self::each($names, $expression, 'c') . ' FROM ' . Subquery::nullRow($this->query),
        );

        return array_combine(array_keys($names), array_map(static fn(mixed $answer): string => (string) $answer, $row));
    }

    /** @param array<int, string> $names */
    private static function each(array $names, string $expression, string $alias): string
    {
        return implode(', ', array_map(
            static fn(int $index, string $name): string => sprintf(
                "{$expression} AS {$alias}{$index}",
                'q.' . PostgresName::quote($name),
            ),
            array_keys($names),
            $names,
        ));
    }

    /** @param string $zero as the column would hold it, if it is a numeric */
    private static function type(string $name, string $zero): Type
    {
        if (str_ends_with($name, '[]')) {
            return new ListType(Types::optional(self::type(substr($name, 0, -2), $zero)));
        }

        $scale = max(0, substr_count($zero, '0') - 1);

        return match ($name) {
            'smallint', 'integer', 'bigint', 'oid' => new IntegerType(),
            'real', 'double precision' => new FloatType(),
            'boolean' => new BooleanType(),
            'bytea' => new BinaryType(),
            'date' => new DateType(),
            'timestamp with time zone' => new DateTimeType(),
            'timestamp without time zone' => DateTimeType::assumedUtc(),
            'time without time zone', 'interval' => new TimeType(),
            'uuid' => new UuidType(),
            'json', 'jsonb' => new JsonType(),
            'numeric' => $scale > DecimalType::MAX_PRECISION
                ? new StringType(misordering: self::NO_ORDER)
                : new DecimalType(DecimalType::MAX_PRECISION, $scale),
            'money' => new StringType(misordering: self::NO_ORDER),
            default => new StringType(),
        };
    }
}

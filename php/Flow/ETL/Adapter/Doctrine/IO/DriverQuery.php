<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO;

use Doctrine\DBAL\Connection;
use Doctrine\DBAL\Driver\Mysqli\Exception\StatementError;
use Doctrine\DBAL\ExpandArrayParameters;
use Doctrine\DBAL\ParameterType;
use Doctrine\DBAL\Types\Type;
use Flow\ETL\IO\Database\PageSize;
use Flow\ETL\IO\Database\Sql\PdoColumns;
use Flow\ETL\IO\Database\Sql\Query;
use Flow\ETL\IO\Database\Sql\Statement;
use Generator;
use mysqli;
use mysqli_driver;
use mysqli_result;
use mysqli_sql_exception;
use mysqli_stmt;
use PDO;
use PDOStatement;

/**
 * Runs a query on MySQL's driver itself, for what DBAL hides: the types of the columns, and mysqli's unbuffered rows.
 *
 * @internal
 */
final class DriverQuery
{
    /** The protocol's codes, by PDO's names for them. */
    private const TYPES = [
        0 => 'DECIMAL',
        1 => 'TINY',
        2 => 'SHORT',
        3 => 'LONG',
        4 => 'FLOAT',
        5 => 'DOUBLE',
        6 => 'NULL',
        7 => 'TIMESTAMP',
        8 => 'LONGLONG',
        9 => 'INT24',
        10 => 'DATE',
        11 => 'TIME',
        12 => 'DATETIME',
        13 => 'YEAR',
        16 => 'BIT',
        246 => 'NEWDECIMAL',
        253 => 'VAR_STRING',
        254 => 'STRING',
        255 => 'GEOMETRY',
    ];

    /** @return array<array-key, array{string, int}> the type and the scale of each column */
    public static function columns(Connection $dbal, Statement $query): array
    {
        $native = $dbal->getNativeConnection();
        [$sql, $values] = self::positional($dbal, $query);
        $columns = [];

        if ($native instanceof mysqli) {
            foreach (self::fields(self::execute($native, $sql, $values)) as $field) {
                $columns[$field->name] = [self::TYPES[$field->type] ?? 'BLOB', $field->decimals];
            }
        } elseif ($native instanceof PDO) {
            /** @var PDOStatement $statement */
            $statement = $native->prepare($sql);

            foreach ($values as $index => $value) {
                $statement->bindValue($index + 1, $value, is_int($value) ? PDO::PARAM_INT : PDO::PARAM_STR);
            }

            $statement->execute();
            $columns = PdoColumns::of($statement);
        }

        return $columns;
    }

    /**
     * The connection takes no other statement until the generator has ended.
     *
     * @return Generator<int, non-empty-list<array<array-key, mixed>>>
     */
    public static function unbuffered(Connection $dbal, mysqli $native, Statement $query, PageSize $size): Generator
    {
        // Otherwise a broken result could end like a whole one.
        $reporting = (new mysqli_driver())->report_mode;
        mysqli_report(MYSQLI_REPORT_ERROR | MYSQLI_REPORT_STRICT);

        try {
            [$sql, $values] = self::positional($dbal, $query);
            $statement = self::execute($native, $sql, $values);
            /** @var list<string> $names */
            $names = array_column(self::fields($statement), 'name');
            $cells = array_fill(0, count($names), null);

            if ($names !== []) {
                // @mago-expect analysis:mixed-assignment -- it makes references of the items
                $statement->bind_result(...$cells);
                /** @var list<mixed> $cells */
                // The cells are references, which each row overwrites, so a record gets copies.
                $fetch = static fn(): array|false => $statement->fetch() === true
                    ? array_combine($names, array_map(static fn(mixed $cell): mixed => $cell, $cells))
                    : false;

                yield from Query::paged($fetch, count($names), $size);
            }
        } catch (mysqli_sql_exception $failure) {
            throw $dbal->getDriver()->getExceptionConverter()->convert(StatementError::upcast($failure), null);
        } finally {
            mysqli_report($reporting);
        }
    }

    /** @param list<int|string|null> $values */
    private static function execute(mysqli $native, string $sql, array $values): mysqli_stmt
    {
        /** @var mysqli_stmt $statement */
        $statement = $native->prepare($sql);

        if ($values !== []) {
            $types = array_map(static fn(int|string|null $value): string => is_int($value) ? 'i' : 's', $values);
            // @mago-expect analysis:mixed-assignment -- it takes references, but leaves the values as they are
            $statement->bind_param(implode('', $types), ...$values);
        }

        $statement->execute();

        return $statement;
    }

    /** @return list<object{name: string, type: int, decimals: int}> */
    private static function fields(mysqli_stmt $statement): array
    {
        $metadata = $statement->result_metadata();

        /** @var list<object{name: string, type: int, decimals: int}> */
        return $metadata instanceof mysqli_result ? $metadata->fetch_fields() : [];
    }

    /** @return array{string, list<int|string|null>} the SQL with `?` for each value, as DBAL would send it */
    private static function positional(Connection $dbal, Statement $query): array
    {
        /** @var array<int, int|string|Type|null>|array<string, int|string|Type|null> $types */
        $types = $query->types;
        [$sql, $parameters] = [$query->sql, ExactParameters::of($query)];
        $platform = $dbal->getDatabasePlatform();

        if (is_string(array_key_first($parameters)) || array_filter($parameters, is_array(...)) !== []) {
            $expanded = new ExpandArrayParameters($parameters, $types);
            $platform->createSQLParser()->parse($sql, $expanded);
            [$sql, $parameters, $types] = [$expanded->getSQL(), $expanded->getParameters(), $expanded->getTypes()];
        }

        $values = [];

        /** @var mixed $value */
        foreach ($parameters as $key => $value) {
            $type = $types[$key] ?? null;
            $type = is_string($type) ? Type::getType($type) : $type;

            if ($type instanceof Type) {
                /** @var mixed $value */
                $value = $type->convertToDatabaseValue($value, $platform);
                $type = $type->getBindingType();
            }

            $values[] = match (true) {
                $value === null => null,
                $type === ParameterType::INTEGER, $type === ParameterType::BOOLEAN => (int) $value,
                is_resource($value) => (string) stream_get_contents($value, offset: 0),
                default => (string) $value,
            };
        }

        return [$sql, $values];
    }
}

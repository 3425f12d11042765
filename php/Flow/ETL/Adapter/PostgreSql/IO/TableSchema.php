<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\PostgreSql\IO;

use Flow\ETL\Adapter\PostgreSql\Values\Schema\PostgreSqlMetadata;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\IO\Database\PostgresColumns;
use Flow\ETL\IO\Database\PostgresName;
use Flow\ETL\IO\Database\Sql\Engine;
use Flow\ETL\IO\Database\Write\SqlTypes;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\ETL\Values\Schema\SortingStrategy;
use Flow\PostgreSql\Schema\Column;
use Flow\PostgreSql\Schema\Table;
use Flow\Types\Type;
use Flow\Types\Value\Floats;
use ReflectionClass;

/**
 * Converts between schemas and descriptions of tables. As a strategy it puts the primary key first, and then orders
 * by PostgreSQL's type and by name.
 *
 * @internal
 */
final class TableSchema implements SortingStrategy
{
    /** @param array<class-string<Type>, string> $typesMap pairs that go before the default ones */
    public function __construct(
        private readonly array $typesMap,
    ) {}

    /** @param array<string, bool> $options */
    public function table(Schema $schema, string $name, string $namespace, array $options): Table
    {
        foreach (array_diff(array_keys($options), ['if_not_exists', 'unlogged']) as $unknown) {
            throw new InvalidArgumentException(
                "A table has no option \"{$unknown}\". Choose from if_not_exists and unlogged.",
            );
        }

        $table = PostgresName::quote($namespace) . '.' . PostgresName::quote($name);
        $ifMissing = $options['if_not_exists'] ?? false ? 'IF NOT EXISTS ' : '';
        [$parts, $indexes] = [array_map($this->declaration(...), $schema->all()), []];

        foreach (['primary' => 'PRIMARY KEY', 'unique' => 'UNIQUE'] as $kind => $sql) {
            foreach (self::indexes($schema, $kind) as $index => $columns) {
                $parts[] =
                    ($index === '' ? '' : 'CONSTRAINT ' . PostgresName::quote((string) $index) . ' ')
                    . "{$sql} ({$columns})";
            }
        }

        foreach (self::indexes($schema, 'index') as $index => $columns) {
            $indexes[] =
                "CREATE INDEX {$ifMissing}" . PostgresName::quote((string) $index) . " ON {$table} ({$columns})";
        }

        return new Table(
            $namespace,
            $name,
            array_map(
                fn(Definition $column): Column => new Column(
                    $column->name(),
                    $this->type($column),
                    $column->isNullable() && !self::isPrimary($column),
                ),
                $schema->all(),
            ),
            [
                'CREATE '
                    . ($options['unlogged'] ?? false ? 'UNLOGGED ' : '')
                    . "TABLE {$ifMissing}{$table} ("
                    . implode(', ', $parts)
                    . ')',
                ...$indexes,
            ],
        );
    }

    public function schema(Table $table): Schema
    {
        return new Schema(...array_map(
            function (Column $column): Definition {
                $mapped = array_search($column->type, $this->typesMap, true);
                $class = is_string($mapped) ? new ReflectionClass($mapped) : null;
                // A class alone cannot stand for a list or a decimal, which need parameters.
                $type =
                    $class !== null && ($class->getConstructor()?->getNumberOfRequiredParameters() ?? 0) === 0
                        ? $class->newInstance()
                        : PostgresColumns::declared($column->type);

                return new Definition($column->name, $type, $column->nullable);
            },
            $table->columns,
        ));
    }

    public function compare(Definition $left, Definition $right): int
    {
        $key = fn(Definition $column): string => (
            (self::isPrimary($column) ? '0' : '1') . strtolower($this->type($column)) . "\0{$column->name()}"
        );

        return strcmp($key($left), $key($right));
    }

    private function declaration(Definition $column): string
    {
        $said = self::said($column);
        $default = $said['default'] ?? null;
        $literal = match (true) {
            is_bool($default) => $default ? 'true' : 'false',
            is_float($default) => Floats::text($default),
            default => (string) $default,
        };

        return (
            PostgresName::quote($column->name())
            . " {$this->type($column)}"
            . ($column->isNullable() ? '' : ' NOT NULL')
            . ($default === null ? '' : " DEFAULT E'" . strtr($literal, ["'" => "''", '\\' => '\\\\']) . "'")
            . (isset($said['identity']) ? " GENERATED {$said['identity']} AS IDENTITY" : '')
            . (isset($said['generated']) ? " GENERATED ALWAYS AS ({$said['generated']}) STORED" : '')
        );
    }

    private function type(Definition $column): string
    {
        $said = self::said($column);

        return match (true) {
            isset($said['type']) => (string) $said['type'],
            isset($said['length']) => sprintf('VARCHAR(%d)', $said['length']),
            isset($said['precision']), isset($said['scale']) => sprintf(
                'DECIMAL(%d, %d)',
                $said['precision'] ?? 38,
                $said['scale'] ?? 0,
            ),
            default => $this->typesMap[$column->type()::class] ?? SqlTypes::of($column->type(), Engine::PostgreSql),
        };
    }

    /** @return array<array-key, string> the quoted columns of each */
    private static function indexes(Schema $schema, string $kind): array
    {
        $positions = [];

        foreach ($schema->all() as $column) {
            foreach (self::said($column) as $key => $position) {
                if (str_starts_with($key, "{$kind}:")) {
                    $positions[substr($key, strlen($kind) + 1)][PostgresName::quote($column->name())] = $position;
                }
            }
        }

        return array_map(static function (array $columns): string {
            asort($columns);

            return implode(', ', array_keys($columns));
        }, $positions);
    }

    private static function isPrimary(Definition $column): bool
    {
        return self::indexes(new Schema($column), 'primary') !== [];
    }

    /** @return array<string, scalar> what PostgreSqlMetadata has put on the column */
    private static function said(Definition $column): array
    {
        $said = [];

        foreach ($column->metadata()->normalize() as $key => $value) {
            if (str_starts_with((string) $key, PostgreSqlMetadata::PREFIX) && is_scalar($value)) {
                $said[substr((string) $key, strlen(PostgreSqlMetadata::PREFIX))] = $value;
            }
        }

        return $said;
    }
}

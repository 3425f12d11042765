<?php

declare(strict_types=1);

namespace Flow\Tests\Cluster\Expressions;

use Closure;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Functions\Batch;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Runtime\Spark\Client\Session;
use Flow\ETL\Runtime\Spark\Sql\Arguments;
use Flow\ETL\Runtime\Spark\Sql\Identifier;
use Flow\ETL\Runtime\Spark\Sql\OrderKey;
use Flow\ETL\Runtime\Spark\Sql\ScalarSql;
use Flow\ETL\Runtime\Spark\Sql\Scope;
use Flow\ETL\Runtime\Spark\Sql\SqlTypes;
use Flow\ETL\Values\Column\Column;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Column\RustBackend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Tests\Cluster\Support\SessionTestCase;
use Flow\Types\Type;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\OptionalType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Native\StringType;

use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_rows;
use function Flow\ETL\DSL\not;
use function Flow\ETL\DSL\optional;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\spark;
use function Flow\ETL\DSL\structure;
use function Flow\ETL\DSL\when;
use function Flow\Types\DSL\type_binary;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_optional;
use function Flow\Types\DSL\type_structure;

/** Runs SQL over a table of samples on Spark, and compares each column with what is computed locally. */
abstract class SqlTestCase extends SessionTestCase
{
    private static ?Session $session = null;

    public static function tearDownAfterClass(): void
    {
        self::$session?->close();
        self::$session = null;
    }

    protected static function shared(): Session
    {
        return self::$session ??= Session::open(spark(self::address()), new RustBackend());
    }

    protected static function local(Rows $rows): DataFrame
    {
        return data_frame(config_builder()->backend(new PhpBackend()))->read(from_rows($rows));
    }

    /** The view `t`. Text goes up as bytes, since some is not UTF-8. */
    protected static function upload(Rows $rows): void
    {
        $session = self::shared();
        $schema = new Schema(...array_map(
            static fn(Definition $column) => new Definition($column->name(), self::binary($column->type()), true),
            $rows->schema()->all(),
        ));
        $raw = array_map(static fn(Definition $column) => (new RustBackend())->column(
            $column->type(),
            $rows->column($column->name())->physicals(),
        ), $schema->all());
        $session->createViewOfRows('raw', Rows::of($schema, $raw, $rows->count()));
        $columns = array_map(
            static fn(Definition $column): string => (
                "CAST({$column->name()} AS " . SqlTypes::of($column->type()) . ") AS {$column->name()}"
            ),
            $rows->schema()->all(),
        );

        iterator_count($session->query(
            'CREATE OR REPLACE TEMPORARY VIEW t AS SELECT ' . implode(', ', $columns) . ' FROM raw',
            [],
            new Schema(),
        ));
    }

    protected static function scope(Rows $rows): Scope
    {
        return new Scope(
            $rows->schema(),
            array_map(Identifier::quote(...), $rows->schema()->names()),
            new Arguments(),
            [new OrderKey('id')],
        );
    }

    /**
     * @param list<string> $items
     * @param list<Type> $types
     * @param string $rest by default over a shuffle, since Spark interprets a query of local rows and compiles any other
     *
     * @return list<list<mixed>> the physical values of each item, in the order of the first
     */
    protected static function select(
        array $items,
        array $types,
        Scope $scope,
        string $rest = 'FROM (SELECT /*+ REPARTITION(1) */ * FROM t)',
    ): array {
        $schema = new Schema(...array_map(
            static fn(Type $type, int $position) => new Definition("c{$position}", $type, true),
            $types,
            array_keys($types),
        ));
        // Text comes back as bytes too.
        $named = array_map(
            static fn(string $item, Definition $column): string => (
                "CAST({$item} AS " . SqlTypes::of(self::binary($column->type())) . ") AS {$column->name()}"
            ),
            $items,
            $schema->all(),
        );
        $batches = self::shared()
            ->query('SELECT ' . implode(', ', $named) . " {$rest}", $scope->arguments->values(), $schema);
        $rows = Rows::concat($schema, new RustBackend(), ...$batches);
        $first = $rows->columnAt(0)->physicals();
        asort($first);

        return array_map(
            static fn(Column $column): array => $column->physicals(),
            $rows->gather(array_keys($first))->columnList(),
        );
    }

    /**
     * @param list<mixed> $expected
     * @param list<mixed> $actual
     * @param Closure(int): string $label of a row
     * @param float $tolerance relative; with none, even the sign of a zero counts
     *
     * @return list<string> the first rows that differ
     */
    protected static function differences(array $expected, array $actual, Closure $label, float $tolerance = 0.0): array
    {
        self::assertSameSize($expected, $actual);
        $differences = [];

        foreach ($expected as $row => $wanted) {
            $got = $actual[$row];
            $isClose =
                $tolerance > 0
                && is_float($wanted)
                && is_float($got)
                && is_finite($wanted)
                && abs($wanted - $got) <= ($tolerance * max(1, abs($wanted)));

            if (!$isClose && serialize($wanted) !== serialize($got) && count($differences) < 2) {
                $differences[] = "{$label($row)}: " . self::shown($wanted) . ' locally, but ' . self::shown($got);
            }
        }

        return $differences;
    }

    protected static function shown(mixed $value): string
    {
        return addcslashes((string) preg_replace('/\n\s*/', ' ', var_export($value, true)), "\0..\37\177..\377");
    }

    /**
     * Each function is kept from the rows on which it fails locally.
     *
     * @param list<ScalarFunction> $functions
     */
    protected static function assertSameValues(Rows $rows, array $functions, string ...$rest): void
    {
        self::upload($rows);
        $differences = [];

        foreach (array_chunk($functions, 60) as $chunk) {
            $scope = self::scope($rows);
            $bound = array_map(static function (ScalarFunction $function) use ($rows): ScalarFunction {
                $failing = self::failingRows($function, $rows);

                return Expressions::bind(
                    $failing === [] ? $function : when(not(ref('id')->isIn($failing)), $function),
                    $rows->schema(),
                );
            }, [ref('id'), ...$chunk]);
            $sql = array_map(static fn(ScalarFunction $function): string => ScalarSql::of($function, $scope), $bound);
            $actual = self::select($sql, array_map(Expressions::type(...), $bound), $scope, ...$rest);

            foreach ($chunk as $position => $function) {
                $label = static fn(int $row): string => self::label($function, $rows, $row);
                $expected = (new Batch($rows, new PhpBackend()))->evaluate($bound[$position + 1]);
                array_push($differences, ...self::differences($expected, $actual[$position + 1], $label));
            }
        }

        self::assertSame('', implode("\n", $differences));
    }

    /** @return list<int> */
    protected static function failingRows(ScalarFunction $function, Rows $rows): array
    {
        $fails = Expressions::bind(optional(structure([$function]))->isNull(), $rows->schema());

        return array_keys((new Batch($rows, new PhpBackend()))->evaluate($fails), true, true);
    }

    protected static function label(ScalarFunction $function, Rows $rows, int $row): string
    {
        $values = array_map(
            static fn(string $name): string => self::shown($rows->column($name)->physicals()[$row]),
            Expressions::columns($function) ?? [],
        );

        return self::shown(Expressions::print($function)) . ' of ' . implode(', ', $values);
    }

    private static function binary(Type $type): Type
    {
        return match (true) {
            $type instanceof OptionalType => type_optional(self::binary($type->base())),
            $type instanceof ListType => type_list(self::binary($type->element())),
            $type instanceof StructureType => type_structure(array_map(self::binary(...), $type->elements())),
            default => $type instanceof StringType ? type_binary() : $type,
        };
    }
}

<?php

declare(strict_types=1);

namespace Flow\Tests\Values;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotUniqueException;
use Flow\ETL\Foundation\Exception\UnsupportedUnionTypeException;
use Flow\ETL\Values\Schema\FingerprintOptions;
use Flow\Tests\Support\FlowTestCase;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\date_schema;
use function Flow\ETL\DSL\datetime_schema;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\definition_from_type;
use function Flow\ETL\DSL\float_schema;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\list_schema;
use function Flow\ETL\DSL\null_schema;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\schema_from_json;
use function Flow\ETL\DSL\schema_metadata;
use function Flow\ETL\DSL\schema_to_ascii;
use function Flow\ETL\DSL\schema_to_json;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\structure_schema;
use function Flow\Types\DSL\type_array;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_json;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_mixed;
use function Flow\Types\DSL\type_null;
use function Flow\Types\DSL\type_optional;
use function Flow\Types\DSL\type_string;
use function Flow\Types\DSL\type_structure;
use function Flow\Types\DSL\type_union;
use function Flow\Types\DSL\type_uuid;

final class SchemaTest extends FlowTestCase
{
    public static function edits(): iterable
    {
        $x = int_schema('x');

        yield ['add', [$x], 'c a 7 x'];
        yield ['prepend', [$x], 'x c a 7'];
        yield ['addAfter', ['a', $x], 'c a x 7'];
        yield ['addBefore', ['a', $x], 'c x a 7'];
        yield ['insertAt', [3, $x], 'c a 7 x'];
        yield ['put', [$x], 'c a 7 x'];
        yield ['put', [str_schema('a')], 'c a 7'];
        yield ['replace', ['a', $x], 'c x 7'];
        yield ['keep', ['7', 'c'], 'c 7'];
        yield ['remove', ['a'], 'c 7'];
        yield ['gracefulRemove', ['x', '7'], 'c a'];
        yield ['reorder', ['7', 'a'], '7 a c'];
        yield ['rename', ['7', 'x'], 'c a x'];
        yield ['moveAfter', ['c', 'a'], 'a c 7'];
        yield ['moveBefore', ['7', 'c'], '7 c a'];
        yield ['moveTo', ['c', 2], 'a 7 c'];
        yield ['matchOrderTo', [schema($x, int_schema('a'))], 'a c 7'];
        yield ['sort', [], '7 a c'];
    }

    /** @dataProvider edits */
    #[DataProvider('edits')]
    public function test_an_edit_gives_a_new_schema(string $method, array $arguments, string $expected): void
    {
        $schema = schema(int_schema('c'), int_schema('a'), int_schema('7'));

        self::assertSame(explode(' ', $expected), $schema->$method(...$arguments)->names());
        self::assertSame(['c', 'a', '7'], $schema->names());
    }

    public function test_an_unknown_column_comes_with_a_suggestion(): void
    {
        self::assertFails(
            SchemaDefinitionNotFoundException::class,
            ['Schema definition for column "amuont" not found.', 'Did you mean "amount"?', 'id, amount'],
            static fn() => schema(int_schema('id'), int_schema('amount'))->get('amuont'),
        );
    }

    public function test_names_are_unique(): void
    {
        self::assertFails(
            SchemaDefinitionNotUniqueException::class,
            '"a"',
            static fn() => schema(int_schema('a'), int_schema('b'))->rename('b', 'a'),
        );
    }

    public function test_merging_widens_and_makes_one_sided_columns_nullable(): void
    {
        $merged = schema(int_schema('a'), int_schema('b'), null_schema('c'))->merge(schema(
            str_schema('d'),
            date_schema('c'),
            float_schema('a'),
        ));

        self::assertSame('a: float, b: ?integer, c: ?date, d: ?string', $merged->toString());
    }

    public function test_order_and_nullability_are_part_of_the_identity(): void
    {
        $schema = schema(int_schema('b'), int_schema('a'));
        $anyOrder = new FingerprintOptions(order: false);

        self::assertTrue($schema->isSame(schema(int_schema('b'), int_schema('a'))));
        self::assertFalse($schema->isSame($schema->sort()));
        self::assertFalse($schema->isSame($schema->makeNullable()));
        self::assertNotSame($schema->fingerprint(), $schema->sort()->fingerprint());
        self::assertSame($schema->fingerprint($anyOrder), $schema->sort()->fingerprint($anyOrder));
    }

    public function test_a_schema_survives_json(): void
    {
        $schema = schema(decimal_schema('price', 10, 2, metadata: schema_metadata([
            'unit' => 'EUR',
        ])), datetime_schema('at', true, zone: 'Asia/Tokyo'), structure_schema('s', type_structure(['z' => type_list(type_uuid()), '1' => type_optional(type_json())])))->addMetadata('at', 'step', 1.0);

        self::assertTrue($schema->isSame(schema_from_json(schema_to_json($schema))));
        self::assertFails(InvalidArgumentException::class, 'schema_to_json()', static fn() => schema_from_json('{'));
        self::assertFails(InvalidArgumentException::class, '"ref"', static fn() => schema_from_json('[1]'));
    }

    public function test_a_definition_takes_only_column_types(): void
    {
        self::assertSame(
            'a: ?list<json>',
            definition_from_type('a', type_union(type_list(type_array()), type_null()))->toString(),
        );
        self::assertFails(
            UnsupportedUnionTypeException::class,
            'integer|string',
            static fn() => definition_from_type('a', type_union(type_integer(), type_string())),
        );
        self::assertFails(
            InvalidArgumentException::class,
            'cannot hold mixed',
            static fn() => list_schema('a', type_list(type_mixed())),
        );
    }

    public function test_a_schema_prints_as_a_tree(): void
    {
        self::assertSame(
            "schema\n|-- id: ?integer\n|-- name: string\n",
            schema_to_ascii(schema(int_schema('id', true), str_schema('name'))),
        );
    }
}

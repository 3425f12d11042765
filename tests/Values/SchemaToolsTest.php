<?php

declare(strict_types=1);

namespace Flow\Tests\Values;

use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\ETL\Values\Schema\SortingStrategy;
use Flow\ETL\Values\SortOrder;
use Flow\Tests\Support\FlowTestCase;
use Flow\Types\Type\Native\StringType;

use function Flow\ETL\DSL\date_schema;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\schema_evolving_validator;
use function Flow\ETL\DSL\schema_fingerprint_options;
use function Flow\ETL\DSL\schema_metadata;
use function Flow\ETL\DSL\schema_selective_validator;
use function Flow\ETL\DSL\schema_sort_by_metadata;
use function Flow\ETL\DSL\schema_sort_by_name;
use function Flow\ETL\DSL\schema_sort_by_type;
use function Flow\ETL\DSL\schema_sort_by_type_and_name;
use function Flow\ETL\DSL\schema_validate;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\uuid_schema;

final class SchemaToolsTest extends FlowTestCase
{
    public function test_each_validator_names_only_what_it_objects_to(): void
    {
        $expected = schema(int_schema('id'), str_schema('gone'), str_schema('may_go', true));
        $given = schema(str_schema('id'), int_schema('new'), int_schema('may_come', true));
        $names = static fn(array $columns): array => array_map(
            static fn(Definition $column) => $column->name(),
            $columns,
        );
        $objections = static function (object ...$validator) use ($expected, $given, $names): array {
            $result = schema_validate($expected, $given, ...$validator);
            [$misfit] = $result->mismatchedDefinitions();
            self::assertFalse($result->isValid());
            self::assertSame([$expected->get('id'), $given->get('id')], [$misfit->expected(), $misfit->given()]);

            return [$names($result->missingDefinitions()), $names($result->unexpectedDefinitions())];
        };

        self::assertSame([['gone', 'may_go'], ['new', 'may_come']], $objections());
        self::assertSame([['gone', 'may_go'], []], $objections(schema_selective_validator()));
        self::assertSame([['gone'], ['new']], $objections(schema_evolving_validator()));
        self::assertSame(
            "- missing gone: string\n- extra new: integer\n- expected id: integer, but got id: string",
            schema_validate($expected, $given, schema_evolving_validator())->toString(),
        );
        self::assertTrue(schema_validate($expected, $expected->sort())->isValid());
    }

    public function test_columns_sort_by_name_type_or_metadata(): void
    {
        $schema = schema(
            date_schema('d'),
            int_schema('c', metadata: schema_metadata(['place' => 10])),
            str_schema('e', true, schema_metadata(['place' => 9])),
            int_schema('a'),
            uuid_schema('b', metadata: schema_metadata(['place' => 10])),
        );
        $sorted = static fn(SortingStrategy $strategy): string => implode('', $schema->sort($strategy)->names());

        self::assertSame('edcba', $sorted(schema_sort_by_name(SortOrder::DESC)));
        self::assertSame('bcaed', $sorted(schema_sort_by_type()));
        self::assertSame('edcab', $sorted(schema_sort_by_type([StringType::class => 1])));
        self::assertSame('baced', $sorted(schema_sort_by_type_and_name()));
        self::assertSame('decab', $sorted(schema_sort_by_type_and_name(order: SortOrder::DESC)));
        self::assertSame('ebcad', $sorted(schema_sort_by_metadata('place')));
        self::assertSame('bcead', $sorted(schema_sort_by_metadata('place', SortOrder::DESC)));
    }

    public function test_a_fingerprint_covers_the_chosen_metadata(): void
    {
        $with = static fn(array $metadata): Schema => schema(int_schema('id', metadata: schema_metadata($metadata)));
        $options = schema_fingerprint_options()->withMetadataKeys('unit', 'scale');
        $known = $with(['unit' => 'm', 'scale' => 1, 'note' => 'a'])->fingerprint($options);

        self::assertSame($known, $with(['scale' => 1, 'unit' => 'm'])->fingerprint($options));
        self::assertNotSame($known, $with(['unit' => 'km', 'scale' => 1])->fingerprint($options));
        self::assertSame($with([])->fingerprint(), $with(['unit' => 'm'])->fingerprint(schema_fingerprint_options()));
    }
}

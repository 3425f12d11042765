<?php

declare(strict_types=1);

namespace Flow\Tests\JsonSchema;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\Tests\Support\EveryType;
use Flow\Tests\Support\FlowTestCase;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\JSON\from_json;
use function Flow\ETL\Adapter\JSON\schema_from_json_schema;
use function Flow\ETL\Adapter\JSON\schema_to_json_schema;
use function Flow\ETL\Adapter\JSON\to_json;
use function Flow\ETL\DSL\date_schema;
use function Flow\ETL\DSL\definition_from_type;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\json_schema;
use function Flow\ETL\DSL\list_schema;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\schema_metadata;
use function Flow\ETL\DSL\structure_schema;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_json;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_map;
use function Flow\Types\DSL\type_numeric_string;
use function Flow\Types\DSL\type_optional;
use function Flow\Types\DSL\type_string;
use function Flow\Types\DSL\type_structure;

final class ConversionTest extends FlowTestCase
{
    public function test_the_document_is_plain_json_schema(): void
    {
        $schema = schema(
            int_schema('id', metadata: schema_metadata(['description' => 'Key'])),
            date_schema('on', true),
        );

        self::assertSame(
            [
                '$schema' => 'https://json-schema.org/draft/2020-12/schema',
                'type' => 'object',
                'properties' => [
                    'id' => ['type' => 'integer', 'description' => 'Key'],
                    'on' => ['type' => ['string', 'null'], 'format' => 'date'],
                ],
                'required' => ['id'],
                'additionalProperties' => false,
            ],
            schema_to_json_schema($schema),
        );
        self::assertStringContainsString('"properties":{},', json_encode(schema_to_json_schema(schema())));
        self::assertStringContainsString(
            '"properties":{"0":{"type":"integer"}},"required":["0"]',
            json_encode(schema_to_json_schema(schema(int_schema('0')))),
        );
    }

    public function test_every_schema_comes_back_the_same(): void
    {
        $nullable = EveryType::schema()->add(
            definition_from_type('digits', type_numeric_string(), true),
            json_schema('a/b~', true, schema_metadata(['title' => 'T', 'description' => 5, 'tags' => ['x']])),
            list_schema('anything', type_list(type_optional(type_json())), true),
            definition_from_type('by_name', type_map(type_string(), type_optional(type_json())), true),
            structure_schema('open', type_structure(['$ref' => type_integer(), '0' => type_json()], true), true),
            structure_schema('empty', type_structure(), true),
            structure_schema('empty_open', type_structure([], true), true),
        );
        $required = schema(...array_map(static fn($column) => $column->makeNullable(false), $nullable->all()));

        foreach ([$nullable, $required, schema(), schema(int_schema('0'))] as $schema) {
            $document = schema_to_json_schema($schema);

            self::assertSame($schema->normalize(), schema_from_json_schema($document)->normalize());
            self::assertSame($schema->normalize(), schema_from_json_schema(json_encode($document))->normalize());
        }
    }

    public function test_written_rows_have_the_declared_kinds_and_read_back(): void
    {
        // That map has a key of a zero byte, which json_decode() below cannot put in an object.
        $frame = self::flow()
            ->read(from_array(EveryType::rows(finite: true), EveryType::schema()))
            ->drop('map');
        $frame->write(to_json($this->path('a.json')))->run();
        $document = schema_to_json_schema($frame->schema());
        $kinds = [
            'int' => ['integer', 'number'],
            'float' => ['number'],
            'bool' => ['boolean'],
            'stdClass' => ['object'],
        ];

        foreach (json_decode(file_get_contents($this->path('a.json'))) as $row) {
            foreach ($row as $name => $value) {
                $kind = $kinds[get_debug_type($value)] ?? [get_debug_type($value)];
                self::assertNotEmpty(array_intersect($kind, (array) $document['properties'][$name]['type']), $name);
            }
        }

        self::assertSame(
            EveryType::exactly($frame),
            EveryType::exactly(
                self::flow()->read(from_json($this->path('a.json'), schema: schema_from_json_schema($document))),
            ),
        );
    }

    public static function properties(): iterable
    {
        yield ['{"type": "integer", "minimum": 1}', 'integer'];
        yield ['{"type": ["number", "null"]}', '?float'];
        yield ['{"type": "boolean", "nullable": true}', '?boolean'];
        yield ['{"type": "string", "format": "date-time"}', 'datetime'];
        yield ['{"type": "string", "format": "time"}', 'string'];
        yield ['{"type": ["string", "integer"]}', 'json'];
        yield ['{}', '?json'];
        yield ['true', '?json'];
        yield ['{"enum": ["a", null]}', '?string'];
        yield ['{"enum": [1, 2.5]}', 'float'];
        yield ['{"const": 3}', 'integer'];
        yield ['{"type": "array"}', 'json'];
        yield ['{"items": {"type": "string"}}', 'list<string>'];
        yield ['{"type": "array", "items": [{"type": "string"}]}', 'json'];
        yield ['{"type": "array", "prefixItems": [{"type": "string"}], "items": {"type": "integer"}}', 'json'];
        yield ['{"type": "object"}', 'json'];
        yield ['{"type": "object", "properties": {}, "additionalProperties": true}', 'json'];
        yield ['{"additionalProperties": {"type": "integer"}}', 'map<string, integer>'];
        yield ['{"patternProperties": {"^a": {"type": "integer"}, "^b": {"type": "number"}}}', 'map<string, float>'];
        yield [
            '{"patternProperties": {"^a": {"type": "integer"}}, "additionalProperties": true}',
            'map<string, ?json>',
        ];
        yield ['{"properties": {"x": {"type": "string"}, "never": false}}', 'structure{x: ?string}'];
        yield ['{"allOf": [{"type": "number"}, {"type": ["integer", "null"]}]}', 'integer'];
        yield ['{"anyOf": [{"type": "string", "format": "uuid"}, {"type": "null"}]}', '?uuid'];
        yield ['{"type": "string", "oneOf": [{"format": "date"}, {"format": "email"}]}', 'string'];
        yield [
            '{"allOf": [{"properties": {"x": {"type": "integer"}}}, {"properties": {"y": true}, "required": ["x"]}]}',
            'structure{x: integer, y: ?json}',
        ];
        yield [
            '{"required": ["k"], "oneOf": [{"properties": {"k": {"const": 1}, "x": {"type": "integer"}}, "required": ["x"]},'
                . ' {"properties": {"k": {"const": "1"}}}]}',
            'structure{k: json, x: ?integer}',
        ];
        yield [
            '{"type": "object", "if": true, "then": {"properties": {"x": {"type": "integer"}}, "required": ["x"]},'
                . ' "dependentSchemas": {"x": {"properties": {"y": {"type": "string"}}}}}',
            'structure{x: ?integer, y: ?string}',
        ];
        yield ['{"type": "string", "x-flow-type": {"type": "enum", "class": "Gone"}}', 'string'];
    }

    /** @dataProvider properties */
    #[DataProvider('properties')]
    public function test_a_property_gets_the_type_that_holds_its_values(string $property, string $type): void
    {
        $row = "{\"properties\": {\"a\": {$property}}, \"required\": [\"a\"]}";

        self::assertSame("a: {$type}", schema_from_json_schema($row)->toString());
        self::assertSame("a: {$type}", schema_from_json_schema("{\"type\": \"array\", \"items\": {$row}}")->toString());
    }

    public static function mistakes(): iterable
    {
        yield ['{"type": ', 'not valid JSON'];
        yield ['{"type": "string"}', 'names no columns'];
        yield ['{"type": "object"}', 'names no columns'];
        yield ['{"properties": {"a/b": {"type": "int"}}}', '"#/properties/a~1b": there is no type "int"'];
        yield ['{"properties": {"a": "string"}}', '"#/properties/a": a schema is an object or a boolean'];
        yield ['{"properties": 1}', '"properties" must be an array or an object'];
        yield ['{"properties": {"a": {"x-flow-type": {"type": "money"}}}}', 'Unknown type "money"'];
        yield ['{"properties": {"a": {"x-flow-type": {"type": "mixed"}}}}', '"#/properties/a"'];
        yield ['{"properties": {"a": {"$ref": 1}}}', '"$ref" must be a string'];
        yield ['{"properties": {"a": {"$ref": "#/$defs/b"}}}', '"#/$defs/b" leads nowhere'];
        yield [['title' => "\xff"], 'what JSON cannot'];
    }

    /** @dataProvider mistakes */
    #[DataProvider('mistakes')]
    public function test_a_mistake_is_refused_with_its_place(string|array $document, string $message): void
    {
        self::assertFails(InvalidArgumentException::class, $message, static fn() => schema_from_json_schema($document));
    }
}

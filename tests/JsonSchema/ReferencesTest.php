<?php

declare(strict_types=1);

namespace Flow\Tests\JsonSchema;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\Filesystem\Exception\RuntimeException as FilesystemException;
use Flow\Filesystem\Path;
use Flow\Tests\Support\FlowTestCase;
use stdClass;

use function Flow\ETL\Adapter\JSON\schema_from_json_schema;

final class ReferencesTest extends FlowTestCase
{
    private const SITE = 'https://schemas.invalid';

    public function test_within_a_document(): void
    {
        $schema = schema_from_json_schema([
            '$defs' => [
                'a b/c' => ['type' => 'integer', 'title' => 'Number', 'description' => 'Shared'],
                'new' => ['$anchor' => 'day', 'type' => 'string', 'format' => 'date'],
                'old' => ['$id' => '#flag', 'type' => 'boolean'],
                'bundled' => [
                    '$id' => 'urn:x:amount',
                    '$ref' => '#/$defs/own',
                    '$defs' => ['own' => ['type' => 'number']],
                ],
            ],
            'properties' => [
                'a' => ['$ref' => '#/$defs/a%20b~1c', 'description' => 'Own'],
                'b' => ['$ref' => '#day'],
                'c' => ['$ref' => '#flag'],
                'd' => ['$ref' => 'urn:x:amount'],
                'e' => ['$ref' => '#/properties/a'],
            ],
        ]);

        self::assertSame('a: ?integer, b: ?date, c: ?boolean, d: ?float, e: ?integer', $schema->toString());
        self::assertSame(['description' => 'Own', 'title' => 'Number'], $schema->get('a')->metadata()->normalize());
    }

    public function test_a_schema_that_contains_itself_is_json_from_there_on(): void
    {
        $schema = schema_from_json_schema([
            'definitions' => ['node' => ['properties' => ['next' => ['$ref' => '#/definitions/node']]]],
            'properties' => [
                'children' => ['items' => ['$ref' => '#']],
                'chain' => ['$ref' => '#/definitions/node'],
                'loop' => ['$ref' => '#/properties/loop'],
            ],
        ]);

        self::assertSame('children: ?list<?json>, chain: ?structure{next: ?json}, loop: ?json', $schema->toString());
    }

    public function test_between_files(): void
    {
        $this->file('50% #1/id type.json', '{"type": "integer"}');
        $this->file('50% #1/parts/all.json', '{"$defs": {"id": {"$ref": "../id%20type.json"}}}');
        $row = ['properties' => ['id' => ['$ref' => 'parts/all.json#/$defs/id']]];
        $plain = $this->file('50% #1/plain.json', "\xEF\xBB\xBF" . json_encode($row));
        $published = $this->file('50% #1/published.json', json_encode(['$id' => self::SITE . '/row.json', ...$row]));

        foreach ([$plain, Path::from($plain), $published] as $path) {
            self::assertSame('id: ?integer', schema_from_json_schema($path)->toString());
        }
    }

    public function test_a_missing_file_is_named(): void
    {
        $row = $this->file('row.json', '{"properties": {"a": {"$ref": "gone.json"}}}');

        self::assertFails(
            InvalidArgumentException::class,
            ['row.json#/properties/a', $this->path('gone.json')],
            static fn() => schema_from_json_schema($row),
        );
        self::assertFails(
            FilesystemException::class,
            'gone.json',
            fn() => schema_from_json_schema($this->path('gone.json')),
        );
    }

    public function test_the_client_fetches_each_document_once(): void
    {
        $web = new FakeWeb([
            self::SITE . '/v1/row.json' => '{"properties": {"a": {"$ref": "../id.json"}, "b": {"$ref": "/id.json#"}}}',
            self::SITE . '/id.json' => '{"type": "integer"}',
        ]);

        self::assertSame(
            'a: ?integer, b: ?integer',
            schema_from_json_schema(self::SITE . '/v1/row.json', $web, $web)->toString(),
        );
        self::assertSame(['GET ' . self::SITE . '/v1/row.json', 'GET ' . self::SITE . '/id.json'], $web->requests);
    }

    public function test_fetching_needs_a_client_and_an_answer(): void
    {
        $row = ['$ref' => self::SITE . '/row.json'];
        $web = new FakeWeb([]);

        self::assertFails(
            InvalidArgumentException::class,
            ['row.json', 'PSR-18'],
            static fn() => schema_from_json_schema($row),
        );
        self::assertFails(
            InvalidArgumentException::class,
            'stdClass has no method sendRequest()',
            static fn() => schema_from_json_schema($row, new stdClass(), $web),
        );
        self::assertFails(
            RuntimeException::class,
            ['row.json', '404'],
            static fn() => schema_from_json_schema($row, $web, $web),
        );
    }

    public function test_a_reference_stays_in_its_protocol_or_goes_to_the_web(): void
    {
        $local = $this->file('row.json', '{"properties": {"a": true}}');
        $web = new FakeWeb([self::SITE . '/row.json' => json_encode(['$ref' => "file://{$local}"])]);

        self::assertSame('a: ?json', schema_from_json_schema(['$ref' => "file://{$local}"])->toString());
        self::assertFails(
            InvalidArgumentException::class,
            'may not lead from https',
            static fn() => schema_from_json_schema(self::SITE . '/row.json', $web, $web),
        );
        self::assertFails(
            InvalidArgumentException::class,
            'may not lead from file',
            static fn() => schema_from_json_schema(['$ref' => "compress.zlib://{$local}"]),
        );
    }

    public function test_references_that_multiply_or_nest_without_measure_are_refused(): void
    {
        $chain = static fn(int $length, array $names) => [
            '$ref' => '#/$defs/0',
            '$defs' => [
                ...array_map(
                    static fn(int $next) => ['properties' => array_fill_keys($names, ['$ref' => "#/\$defs/{$next}"])],
                    range(1, $length),
                ),
                true,
            ],
        ];

        self::assertFails(
            InvalidArgumentException::class,
            'multiply',
            static fn() => schema_from_json_schema($chain(40, ['a', 'b'])),
        );
        self::assertFails(
            InvalidArgumentException::class,
            '256 levels',
            static fn() => schema_from_json_schema($chain(300, ['a'])),
        );
    }
}

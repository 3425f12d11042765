<?php

declare(strict_types=1);

namespace Flow\Tests\Http;

use Flow\ETL\Adapter\Http\IO\Extractor\NextRequestFactory;
use Flow\ETL\Adapter\Http\IO\Extractor\PsrHttpClientDynamicExtractor;
use Flow\ETL\Adapter\Http\IO\HttpException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\InvalidLogicException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use GuzzleHttp\Psr7\Request;
use Psr\Http\Message\RequestInterface;
use Psr\Http\Message\ResponseInterface;

use function Flow\ETL\Adapter\Http\from_dynamic_http_requests;
use function Flow\ETL\Adapter\Http\from_http_paginated;
use function Flow\ETL\Adapter\Http\from_static_http_requests;
use function Flow\ETL\Adapter\Http\http_pagination_link_header;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\structure_schema;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_map;
use function Flow\Types\DSL\type_string;
use function Flow\Types\DSL\type_structure;

final class ResponsesTest extends HttpTestCase
{
    public function test_each_response_is_a_row_whatever_its_status(): void
    {
        $this->api->answers(["caf\xE9", ['X-Rate' => '7'], 201], ['', [], 404]);
        $post = new Request('POST', "{$this->api->url}/a?b=c", ['X-Two' => ['1', '2']], 'asked');
        [$first, $second] = self::read(from_static_http_requests(self::client(), [$post, $this->get()]));

        self::assertSame([['7'], ['1', '2']], [
            $first['response_headers']['X-Rate'],
            $first['request_headers']['X-Two'],
        ]);
        self::assertSame(
            [
                'response_body' => "caf\xE9",
                'response_status_code' => 201,
                'response_protocol_version' => '1.1',
                'response_reason_phrase' => 'Created',
                'request_body' => 'asked',
                'request_uri' => "{$this->api->url}/a?b=c",
                'request_protocol_version' => '1.1',
                'request_method' => 'POST',
            ],
            array_diff_key($first, ['response_headers' => 0, 'request_headers' => 0]),
        );
        self::assertSame([null, 404, null], [
            $second['response_body'],
            $second['response_status_code'],
            $second['request_body'],
        ]);
        self::assertSame(['asked', ''], $this->api->got('body'));
    }

    public function test_requests_are_sent_only_for_the_rows_that_are_wanted(): void
    {
        $source = from_static_http_requests(self::client(), array_fill(0, 5, $this->get()));
        $sizes = fn($frame) => [
            array_map(count(...), iterator_to_array($frame->get(), false)),
            count($this->api->got()),
        ];

        self::assertCount(10, self::flow()->read($source)->schema()->names());
        self::assertSame([[1, 1], 2], $sizes(self::flow()->read($source)->limit(2)));
        $this->api->answers();
        self::assertSame([[2, 1], 3], $sizes(self::flow()->read($source->withBatchSize(2))->limit(3)));
        self::assertFails(InvalidArgumentException::class, 'at least 1', static fn() => $source->withBatchSize(0));
    }

    public function test_a_generator_of_requests_is_read_once(): void
    {
        $source = from_static_http_requests(self::client(), (fn() => yield $this->get())());

        self::assertCount(1, self::read($source));
        self::assertFails(InvalidLogicException::class, 'pass an array', static fn() => self::read($source));
    }

    public function test_a_factory_makes_each_request_from_the_response_before(): void
    {
        $factory = new class($this->api->url) implements NextRequestFactory {
            public function __construct(
                private readonly string $url,
            ) {}

            public function create(?ResponseInterface $previousResponse = null): ?RequestInterface
            {
                $next = $previousResponse?->getBody()->getContents() ?? '/first';

                return $next === 'end' ? null : new Request('GET', $this->url . $next);
            }
        };

        foreach ([
            from_dynamic_http_requests(self::client(), $factory),
            new PsrHttpClientDynamicExtractor(self::client(), $factory),
        ] as $source) {
            $this->api->answers('/second', 'end');
            self::assertSame(['/second', 'end'], array_column(self::read($source), 'response_body'));
            self::assertSame(['/first', '/second'], $this->api->got());
        }
    }

    public function test_a_schema_picks_columns_and_decodes_the_body(): void
    {
        $xml = ['Content-Type' => 'application/atom+xml; charset=utf-8'];
        $this->api->answers(
            '{"id":1,"tag":["a"],"other":true}',
            ['<item id="2"><tag>b</tag></item>', $xml],
            ['<h1>Gone', ['Content-Type' => 'text/html'], 410],
            ['<item><id>3</id><more><k>4</k></more></item>', $xml],
        );
        $item = type_structure(['id' => type_integer(), 'tag' => type_list(type_string())]);
        $rooted = type_structure(['item' => type_structure([
            'id' => type_structure(['@value' => type_integer()]),
            'more' => type_map(type_string(), type_integer()),
        ])]);
        $read = fn($type, int $count) => self::read(from_static_http_requests(
            self::client(),
            array_fill(0, $count, $this->get()),
            schema(structure_schema('response_body', $type, nullable: true)),
        ));

        self::assertSame(
            [
                ['response_body' => ['id' => 1, 'tag' => ['a']]],
                ['response_body' => ['id' => 2, 'tag' => ['b']]],
                ['response_body' => null],
            ],
            $read($item, 3),
        );
        self::assertSame(
            [['response_body' => ['item' => ['id' => ['@value' => 3], 'more' => ['k' => 4]]]]],
            $read($rooted, 1),
        );
        self::assertFails(
            SchemaDefinitionNotFoundException::class,
            'response_body',
            static fn() => self::read(from_static_http_requests(self::client(), [], schema(str_schema('body')))),
        );
    }

    public function test_hooks_see_each_request_and_response(): void
    {
        $this->api->answers(['one', ['Link' => '</next>; rel=next']], 'two');
        $seen = [];
        self::read(from_http_paginated(
            self::client(),
            $this->get(),
            http_pagination_link_header(),
        )->withPreRequest(static function ($request) use (&$seen): void {
            $seen[] = $request->getUri()->getPath();
        })->withPostRequest(static function ($request, $response) use (&$seen): void {
            $seen[] = "{$request->getMethod()} {$response->getBody()->getContents()}";
        }));

        self::assertSame(['/items', 'GET one', '/next', 'GET two'], $seen);
    }

    public function test_a_transfer_that_breaks_off_is_an_error(): void
    {
        foreach ([self::client(), self::client(['stream' => true, 'proxy' => []])] as $client) {
            $this->api->answers(['half', ['Content-Length' => '100']]);

            self::assertFails(
                HttpException::class,
                "GET {$this->api->url}/items",
                fn() => self::read(from_static_http_requests($client, [$this->get()])),
            );
        }
    }
}

<?php

declare(strict_types=1);

namespace Flow\Tests\Http;

use Flow\ETL\Adapter\Http\IO\HttpException;
use Flow\ETL\Foundation\Exception\InferredSchemaException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use GuzzleHttp\Psr7\Request;
use PHPUnit\Framework\Attributes\DataProvider;
use PHPUnit\Framework\Attributes\Group;

use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\Adapter\Http\from_http_json;
use function Flow\ETL\Adapter\Http\http_pagination_cursor;
use function Flow\ETL\Adapter\Http\http_pagination_last_record_cursor;
use function Flow\ETL\Adapter\Http\http_pagination_link_header;
use function Flow\ETL\Adapter\Http\http_pagination_offset;
use function Flow\ETL\Adapter\Http\http_pagination_page_number;
use function Flow\ETL\Adapter\Http\http_request_option_query;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\schema;

final class JsonApiTest extends HttpTestCase
{
    public function test_the_records_of_all_pages_give_the_types(): void
    {
        $this->api->answers(
            "\xEF\xBB\xBF{\"data\": [\n{\"id\": 1,\r\n\"price\": 2, \"at\": \"2024-02-29T10:00:00Z\", \"code\": \"007\"}]}",
            '{"data":[{"id":9007199254740993,"price":0.12345678901234567890123,"tags":["a"]}]}',
            '{"data":[]}',
        );
        $rows = self::flow()
            ->read($this->numbered('data')->withTypes(['at' => 'datetime']))
            ->fetch();

        self::assertSame(
            ['integer', 'decimal', 'datetime', 'string', 'list'],
            array_map(static fn($column) => strtok($column->type()->toString(), '(<'), $rows->schema()->all()),
        );
        self::assertSame([1, 9_007_199_254_740_993], $rows->reduceToArray('id'));
        self::assertSame(['0.12345678901234567890123', '007'], [$rows->values(1)['price'], $rows->values(0)['code']]);
        self::assertSame('2024-02-29 10:00', $rows->values(0)['at']->format('Y-m-d H:i'));
        self::assertSame(array_fill(0, 3, 'application/json'), array_column($this->api->got('headers'), 'accept'));
    }

    public function test_planning_costs_a_run_no_requests_and_the_next_run_is_fresh(): void
    {
        $this->api->answers('[{"id":1}]', '[]', '[{"id":2.5}]', '[]');
        $frame = self::flow()->read($this->numbered());

        self::assertSame(['id'], $frame->schema()->names());
        self::assertSame([['id' => 1]], $frame->fetch()->toArray());
        self::assertSame([['id' => 2.5]], $frame->fetch()->toArray());
    }

    public function test_with_a_schema_pages_are_asked_for_as_their_rows_are_wanted(): void
    {
        $this->api->answers('[{"id":"1","other":0},{"id":2}]', '[{"id":3},{"id":4}]');
        $source = $this->numbered()->withSchema(schema(int_schema('id')));

        self::assertSame([1, 2, 3], self::flow()->read($source)->limit(3)->fetch()->reduceToArray('id'));
        self::assertCount(2, $this->api->got());
    }

    public function test_an_offset_follows_a_server_that_gives_fewer_than_were_asked_for(): void
    {
        $this->api->answers('{"n":3,"data":[{"id":1},{"id":2}]}', '{"n":3,"data":[{"id":3}]}');
        $paginator = http_pagination_offset(
            http_request_option_query('from'),
            http_request_option_query('max'),
            100,
            total_path: 'n',
        );

        self::assertCount(3, self::read(from_http_json(self::client(), $this->get(), 'data', $paginator)));
        self::assertSame('/items?max=100&from=2', $this->api->got()[1]);
    }

    public function test_a_cursor_goes_on_past_an_empty_page(): void
    {
        $this->api->answers(
            '{"next":"a"}',
            '{"next":"b","edges":null}',
            '{"edges":[{"node":{"id":1}},{"node":{"id":2}}]}',
        );
        $paginator = http_pagination_cursor('next', http_request_option_query('after'));

        self::assertSame(
            [['id' => 1], ['id' => 2]],
            self::read(from_http_json(self::client(), $this->get(), '?edges.*.node', $paginator)),
        );
    }

    public function test_one_object_is_one_row_and_no_records_need_a_schema(): void
    {
        $this->api->answers('{"id":1}', '[]', ['', [], 204]);
        $source = fn($schema = null) => from_http_json(self::client(), $this->get(), schema: $schema);

        self::assertSame([['id' => 1]], self::read($source()));
        self::assertFails(
            InferredSchemaException::class,
            ['/items is empty', 'withSchema()'],
            static fn() => self::read($source()),
        );
        self::assertSame([], self::read($source(schema(int_schema('id')))));
    }

    public static function badSecondPages(): iterable
    {
        yield 'an error' => [['{"data":[]}', [], 500], 'status 500'];
        yield 'a missing page' => [['', ['Retry-After' => '0'], 404], 'status 404'];
        yield 'a redirect to nowhere' => [['', [], 302], 'status 302'];
        yield 'an error with status 200' => ['{"error":"quota"}', 'nothing at "data"; its keys are ["error"]'];
        yield 'XML' => [['<data/>', ['Content-Type' => 'text/xml']], 'gave XML'];
        yield 'numbers' => ['{"data":[1]}', 'not objects'];
        yield 'the first again' => ['{"data":[{"id":1}]}', 'page before it again'];
        yield 'a bad value' => ['{"data":[{"id":2},{"id":"x"}]}', 'number 3 of all pages: column "id"'];
    }

    /** @dataProvider badSecondPages */
    #[DataProvider('badSecondPages')]
    public function test_a_bad_page_fails_the_run_and_nothing_is_written(string|array $answer, string $error): void
    {
        foreach ([
            $this->numbered('data')->withTypes(['id' => 'integer']),
            $this->numbered('data')->withSchema(schema(int_schema('id'))),
        ] as $source) {
            $this->api->answers('{"data":[{"id":1}]}', $answer, '{"data":[]}');
            $frame = self::flow()
                ->read($source)
                ->write(to_csv($this->path('out.csv')));

            self::assertFails(HttpException::class, $error, $frame->run(...));
            self::assertFileDoesNotExist($this->path('out.csv'));
        }
    }

    public function test_paths_that_miss_the_records_are_refused(): void
    {
        $this->api->answers('{"data":[{"id":1}]}', '{"data":[{"id":1}]}');
        $paginator = http_pagination_last_record_cursor('data.*.key', http_request_option_query('after'));

        self::assertFails(HttpException::class, 'Name the key', fn() => self::read($this->numbered()));
        self::assertFails(
            HttpException::class,
            'no value at "data.*.key"',
            fn() => self::read(from_http_json(self::client(), $this->get(), 'data', $paginator)),
        );
    }

    /** @group once */
    #[Group('once')]
    public function test_it_waits_as_long_as_the_server_asks(): void
    {
        // The server's clock is years behind.
        $dated = ['Date' => 'Sun, 06 Nov 1994 08:49:37 GMT', 'Retry-After' => 'Sun, 06 Nov 1994 08:49:38 GMT'];
        $this->api->answers(['', ['Retry-After' => '2'], 429], ['', $dated, 503], '[{"id":1}]', ['', [], 502], '[]');

        self::assertSame([['id' => 1]], self::read($this->numbered()));
        $times = $this->api->got('time');
        self::assertGreaterThanOrEqual(2, $times[1] - $times[0]);
        self::assertGreaterThanOrEqual(1, $times[2] - $times[1]);
        self::assertGreaterThanOrEqual(1, $times[4] - $times[3]);
    }

    public function test_a_retry_sends_the_same_request_and_there_are_only_so_many(): void
    {
        $busy = ['Slow down', ['Retry-After' => '0'], 403];
        $source = from_http_json(self::client(), new Request('POST', $this->api->url, [], 'query'))->withRetries(2);
        $this->api->answers($busy, $busy, '[{"id":1}]', $busy, $busy, $busy);

        self::assertSame([['id' => 1]], self::read($source));
        $failure = self::assertFails(
            HttpException::class,
            'status 403, after 2 retries',
            static fn() => self::read($source),
        );
        self::assertSame([403, 'Slow down'], [$failure->getCode(), (string) $failure->response->getBody()]);
        self::assertSame(array_fill(0, 6, 'query'), $this->api->got('body'));
        self::assertFails(InvalidArgumentException::class, 'negative', static fn() => $source->withRetries(-1));
    }

    public function test_a_wait_that_is_too_long_is_an_error_and_is_not_cut_short(): void
    {
        $this->api->answers(['', ['Retry-After' => '301'], 429], ['', ['Retry-After' => '2'], 429]);

        self::assertFails(HttpException::class, 'wait of 301 seconds', fn() => self::read($this->numbered()));
        self::assertFails(
            HttpException::class,
            'wait of 2 seconds',
            fn() => self::read($this->numbered()->withRetries(maxWaitSeconds: 1)),
        );
    }

    public function test_redirects_are_followed_while_they_keep_the_request(): void
    {
        $to = static fn(string $location, int $status) => ['', ['Location' => $location], $status];
        $post = from_http_json(self::client(), new Request('POST', $this->api->url, [], 'query'));

        $this->api->answers($to('/v2/items', 301), ['[{"id":1}]', ['Link' => '<more>; rel=next']], '[{"id":2}]');
        self::assertCount(
            2,
            self::read(from_http_json(self::client(), $this->get(), paginator: http_pagination_link_header())),
        );
        self::assertSame(['/items', '/v2/items', '/v2/more'], $this->api->got());

        $this->api->answers($to('/a', 308), $to('/b', 302));
        self::assertFails(HttpException::class, 'does not keep its method', static fn() => self::read($post));
        self::assertSame(['query', 'query'], $this->api->got('body'));

        $this->api->answers(...array_fill(0, 11, $to('/again', 307)));
        self::assertFails(HttpException::class, 'more than 10 times', static fn() => self::read($post));
    }

    private function numbered(string $records = ''): object
    {
        return from_http_json(
            self::client(),
            $this->get(),
            $records,
            http_pagination_page_number(http_request_option_query('page')),
        );
    }
}

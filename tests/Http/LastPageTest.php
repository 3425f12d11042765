<?php

declare(strict_types=1);

namespace Flow\Tests\Http;

use Flow\ETL\Adapter\Http\IO\HttpException;

use function Flow\ETL\Adapter\Http\from_http_json;
use function Flow\ETL\Adapter\Http\from_http_paginated;
use function Flow\ETL\Adapter\Http\http_pagination_cursor;
use function Flow\ETL\Adapter\Http\http_pagination_last_record_cursor;
use function Flow\ETL\Adapter\Http\http_pagination_page_number;
use function Flow\ETL\Adapter\Http\http_request_option_query;
use function Flow\ETL\Adapter\Http\http_stop_when_empty_path;
use function Flow\ETL\Adapter\Http\http_stop_when_path_missing;

final class LastPageTest extends HttpTestCase
{
    public function test_an_error_under_status_200_is_not_the_last_page(): void
    {
        foreach (['{"data":null,"errors":[{"message":"timeout"}]}', '{"error":"slow down"}'] as $answer) {
            self::assertFails(
                HttpException::class,
                'an error in place of records',
                fn() => $this->ids(self::page(1), $answer),
            );
        }

        self::assertSame([1], $this->ids(self::page(1), '{"data":[],"error":false,"errors":{}}'));
    }

    public function test_a_cursor_that_stays_ends_the_reading_only_if_no_records_are_left(): void
    {
        self::assertSame([1, 2], $this->ids(self::page(1), self::page(2), self::page(2)));
        self::assertSame([1, 2], $this->ids(self::page(1), self::page(2), '{"data":[]}'));
        self::assertFails(
            HttpException::class,
            'other records for the same request',
            fn() => $this->ids(self::page(1), self::page(2), self::page(3)),
        );
    }

    private static function page(int $id): string
    {
        return json_encode(['data' => [['id' => $id]], 'next' => 'a']);
    }

    private function ids(string ...$answers): array
    {
        $this->api->answers(...$answers);
        $paginator = http_pagination_cursor('next', http_request_option_query('after'));

        return array_column(self::read(from_http_json(self::client(), $this->get(), '?data', $paginator)), 'id');
    }

    public function test_a_mistyped_cursor_path_does_not_pass_for_an_only_page(): void
    {
        $read = function (string $path, array $meta): array {
            $this->api->answers(json_encode(['data' => [['id' => 1, 'next' => 'x']], 'meta' => $meta]));
            $paginator = http_pagination_cursor($path, http_request_option_query('after'));

            return array_column(self::read(from_http_json(self::client(), $this->get(), 'data', $paginator)), 'id');
        };

        foreach ([
            'meta.next_cusor',
            'meta.nextCursor',
            'next_cursor',
            'mtea.next_cursor',
            'meta.next',
            'cursor',
            'paging.token',
        ] as $path) {
            self::assertFails(
                HttpException::class,
                ["nothing at \"{$path}\"", 'Did you mean "meta.next_cursor"?'],
                static fn() => $read($path, ['next_cursor' => 'a']),
            );
        }

        self::assertSame([1], $read('?meta.next', ['next_cursor' => 'a']));
        self::assertSame([1], $read('meta.next', ['next' => null, 'next_sync' => 'a']));
        self::assertSame([1], $read('meta.next_page', ['page' => 1, 'prev_page' => 0, 'has_next_page' => false]));
        self::assertSame([1], $read('meta.nextPageToken', ['nextSyncCursor' => 'a', 'startCursor' => 'b']));
        self::assertSame([1], $read('meta.next', ['status' => 'ok', 'requestId' => 'x', 'total' => 1]));

        foreach ([
            'tk' => 'a',
            'has_more' => true,
            'nextOffset' => 50,
            'last_id' => 'p_9',
            'next_start' => 50,
        ] as $name => $value) {
            self::assertFails(
                HttpException::class,
                "Did you mean \"meta.{$name}\"?",
                static fn() => $read('cursor', [$name => $value]),
            );
        }

        self::assertFails(
            HttpException::class,
            'true at "meta.more", which is no cursor',
            static fn() => $read('meta.more', ['more' => true]),
        );
    }

    public function test_no_mistyped_path_makes_the_first_response_the_last(): void
    {
        [$page, $after] = [http_request_option_query('page'), http_request_option_query('after')];
        $json = '{"data":[{"id":1}],"next":"a"}';
        $xml = ['<r><item>1</item><item>2</item><paging resume-token="a"/></r>', ['Content-Type' => 'text/xml']];

        foreach ([
            [$json, http_pagination_page_number($page, records_path: 'items'),                        '"data"'],
            [$json, http_pagination_page_number($page, stop_when: http_stop_when_empty_path('items')), '"data"'],
            [$json, http_pagination_page_number($page, stop_when: http_stop_when_path_missing('more')), '"next"'],
            [$json, http_pagination_last_record_cursor('items.*.id', $after),                        '"data"'],
            [$xml,  http_pagination_page_number($page, records_path: 'entry'),                        '"item"'],
            [$xml,  http_pagination_cursor(
                'r.following',
                $after,
            ),                                   '"paging.@resume-token"'],
        ] as [$answer, $paginator, $meant]) {
            $this->api->answers($answer);

            self::assertFails(
                HttpException::class,
                "Did you mean {$meant}?",
                fn() => self::read(from_http_paginated(self::client(), $this->get(), $paginator)),
            );
        }
    }
}

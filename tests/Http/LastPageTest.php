<?php

declare(strict_types=1);

namespace Flow\Tests\Http;

use Flow\ETL\Adapter\Http\IO\HttpException;

use function Flow\ETL\Adapter\Http\from_http_json;
use function Flow\ETL\Adapter\Http\http_pagination_cursor;
use function Flow\ETL\Adapter\Http\http_request_option_query;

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
}

<?php

declare(strict_types=1);

namespace Flow\Tests\Http;

use Flow\ETL\Adapter\Http\IO\HttpException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use GuzzleHttp\Psr7\HttpFactory;
use GuzzleHttp\Psr7\Request;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\Http\from_http_paginated;
use function Flow\ETL\Adapter\Http\http_pagination_cursor;
use function Flow\ETL\Adapter\Http\http_pagination_last_record_cursor;
use function Flow\ETL\Adapter\Http\http_pagination_link_header;
use function Flow\ETL\Adapter\Http\http_pagination_next_url;
use function Flow\ETL\Adapter\Http\http_pagination_offset;
use function Flow\ETL\Adapter\Http\http_pagination_page_number;
use function Flow\ETL\Adapter\Http\http_request_option_body;
use function Flow\ETL\Adapter\Http\http_request_option_header;
use function Flow\ETL\Adapter\Http\http_request_option_query;
use function Flow\ETL\Adapter\Http\http_request_option_uri;
use function Flow\ETL\Adapter\Http\http_stop_when_all_of;
use function Flow\ETL\Adapter\Http\http_stop_when_any_of;
use function Flow\ETL\Adapter\Http\http_stop_when_empty_path;
use function Flow\ETL\Adapter\Http\http_stop_when_flag_false;
use function Flow\ETL\Adapter\Http\http_stop_when_flag_true;
use function Flow\ETL\Adapter\Http\http_stop_when_max_pages;
use function Flow\ETL\Adapter\Http\http_stop_when_max_results;
use function Flow\ETL\Adapter\Http\http_stop_when_path_missing;
use function Flow\ETL\Adapter\Http\http_stop_when_total_reached;

final class PaginationTest extends HttpTestCase
{
    private const XML = ['Content-Type' => 'text/xml'];

    public static function paginators(): iterable
    {
        [$page, $offset, $limit, $after] = array_map(http_request_option_query(...), [
            'page',
            'offset',
            'limit',
            'after',
        ]);

        yield 'numbers, to an empty body' => [
            http_pagination_page_number($page),
            ['[1]', "a,b\n", '{"a":1}', ' { } '],
            ['page=1', 'page=2', 'page=3', 'page=4'],
        ];
        yield 'numbers, to empty records' => [
            http_pagination_page_number($page, 0, 2, $limit, false, 'a\.b.items'),
            ['{"a.b":{"items":[1,2]}}', '{"a.b":{"items":[]}}'],
            ['limit=2', 'limit=2&page=1'],
        ];
        yield 'numbers, in XML' => [
            http_pagination_page_number($page, records_path: 'items'),
            [['<r><items><i id="1"/></items></r>', self::XML], ['<r><items page="2"/></r>', self::XML]],
            ['page=1', 'page=2'],
        ];
        yield 'offsets, to the total' => [
            http_pagination_offset($offset, $limit, 2, 1, 'meta.total'),
            ['{"meta":{"total":5}}', '{"meta":{"total":"5"}}'],
            ['offset=1&limit=2', 'limit=2&offset=3'],
        ];
        yield 'offsets, by the records that came' => [
            http_pagination_offset($offset, $limit, 9, inject_on_first_request: false),
            ['[1,2]', '[3]', ''],
            ['limit=9', 'limit=9&offset=2', 'limit=9&offset=3'],
        ];
        yield 'cursors' => [
            http_pagination_cursor('next', $after),
            ['{"next":"a+b/&="}', '{"next":0}', '{"next":18446744073709551617}', '{"next":1.10}', '{"next":null}'],
            ['', 'after=a%2Bb%2F%26%3D', 'after=0', 'after=18446744073709551617', 'after=1.10'],
        ];
        yield 'a cursor that repeats' => [
            http_pagination_cursor('next', $after),
            ['{"next":"a"}', '{"next":"b"}', '{"next":"a"}'],
            ['', 'after=a', 'after=b'],
        ];
        yield 'cursors, in XML' => [
            http_pagination_cursor('r.next.@value', $after),
            [['<r xmlns="urn:x"><next> a </next></r>', self::XML], ['<r><next/></r>', self::XML]],
            ['', 'after=a'],
        ];
        yield 'the last record' => [
            http_pagination_last_record_cursor('data.*.id', $after),
            ['{"data":[{"id":1},{"id":2}]}', '{"data":[{"id":"x"}]}', '{"data":[]}'],
            ['', 'after=2', 'after=x'],
        ];
        yield 'the last record, in XML' => [
            http_pagination_last_record_cursor('i.*.@attributes.id', $after),
            [['<r><i id="1"/><i id="2"/></r>', self::XML], ['<r><i id="3"/></r>', self::XML], ['<r/>', self::XML]],
            ['', 'after=2', 'after=3'],
        ];
        yield 'addresses' => [
            http_pagination_next_url('links.0'),
            ['{"links":["?p=2"]}', '{"links":[""]}'],
            ['', 'p=2'],
        ];
        yield 'a cursor that is an address' => [
            http_pagination_cursor('next', http_request_option_uri()),
            ['{"next":"items?p=2"}', '{}'],
            ['', 'p=2'],
        ];
        yield 'links' => [
            http_pagination_link_header('older'),
            [
                ['', ['Link' => '<?a=1,2>; title="x, <?no>; rel=older"; rel="prev", <?b=;>;REL="last Older"']],
                ['', ['Link' => '<?c>; rel=prev; rel=older, <?d>; rel=olderest']],
            ],
            ['', 'b=;'],
        ];
        yield 'an error' => [http_pagination_page_number($page), ['[1]', ['[2]', [], 500]], ['page=1', 'page=2']];
        yield 'past an error' => [
            http_pagination_page_number($page, stop_on_client_error: false),
            [['Not here', [], 404], '[2]', '[]'],
            ['page=1', 'page=2', 'page=3'],
        ];
    }

    /** @dataProvider paginators */
    #[DataProvider('paginators')]
    public function test_it_asks_for_each_page_once_and_again_on_the_next_run(
        object $paginator,
        array $answers,
        array $queries,
    ): void {
        $source = from_http_paginated(self::client(), $this->get(), $paginator);

        for ($run = 0; $run < 2; $run++) {
            $this->api->answers(...$answers);

            self::assertCount(count($answers), self::read($source));
            self::assertSame($queries, array_map(static fn($target) => substr(
                $target,
                strlen('/items?'),
            ), $this->api->got()));
        }
    }

    public static function stops(): iterable
    {
        [$two, $three] = [http_stop_when_max_pages(2), http_stop_when_max_pages(3)];

        yield 'missing' => [http_stop_when_path_missing('next'), 3];
        yield 'empty' => [http_stop_when_empty_path('next'), 2];
        yield 'false' => [http_stop_when_flag_false('more'), 3];
        yield 'true' => [http_stop_when_flag_true('last'), 2];
        yield 'total' => [http_stop_when_total_reached('total'), 3];
        yield 'pages' => [http_stop_when_max_pages(1), 1];
        yield 'results' => [http_stop_when_max_results(3), 2];
        yield 'any' => [http_stop_when_any_of($three, $two), 2];
        yield 'all' => [http_stop_when_all_of($two, $three), 3];
        yield 'or' => [$three->or($two), 2];
        yield 'and' => [$two->and($three), 3];
        yield 'the default still holds' => [http_stop_when_max_pages(9), 4];
    }

    /** @dataProvider stops */
    #[DataProvider('stops')]
    public function test_a_stop_adds_to_the_default(object $stop, int $pages): void
    {
        $this->api->answers(
            '{"data":[1,2],"total":5,"next":"a","more":true,"last":false}',
            '{"data":[3,4],"total":5,"next":"","last":true}',
            '{"data":[5],"total":5,"more":false}',
            '{"data":[]}',
        );
        $paginator = http_pagination_page_number(
            http_request_option_query('page'),
            records_path: 'data',
            stop_when: $stop,
        );

        self::assertCount($pages, self::read(from_http_paginated(self::client(), $this->get(), $paginator)));
    }

    public function test_the_rest_of_a_request_stays_as_it_is(): void
    {
        $pages = function (Request $request, object $option): void {
            $this->api->answers('[1]', '[]');
            self::read(from_http_paginated(self::client(), $request, http_pagination_page_number($option)));
        };

        $pages($this->get('/items?a.b=1&a.b=x+y&page%5Bn%5D=9'), http_request_option_query('page[n]'));
        self::assertSame('/items?a.b=1&a.b=x+y&page%5Bn%5D=2', $this->api->got()[1]);

        $post = new Request(
            'POST',
            $this->api->url,
            [],
            '{"id":18446744073709551617,"where":{},"paging":{"size":1.0}}',
        );
        $pages($post, http_request_option_header('X-Page'));
        self::assertSame(['1', '2'], array_column($this->api->got('headers'), 'x-page'));
        self::assertSame((string) $post->getBody(), $this->api->got('body')[1]);

        $pages($post, http_request_option_body('paging.at.page', new HttpFactory()));
        self::assertSame(
            '{"id":18446744073709551617,"where":{},"paging":{"size":1.0,"at":{"page":2}}}',
            $this->api->got('body')[1],
        );
        self::assertSame('application/json', $this->api->got('headers')[1]['content-type']);
    }

    public function test_a_relative_link_is_resolved_as_a_browser_would(): void
    {
        $authority = substr($this->api->url, strlen('http:'));
        $links = [
            'g' => '/b/c/g',
            './g/' => '/b/c/g/',
            '?y' => '/b/c/d?y',
            '../g?y#s' => '/b/g?y',
            '../../../g' => '/g',
            '..' => '/b/',
            '/./g' => '/g',
            "{$authority}/g" => '/g',
            $this->api->url => '/',
        ];

        foreach ($links as $link => $target) {
            $this->api->answers(json_encode(['next' => $link]), '{}');
            self::read(from_http_paginated(self::client(), $this->get('/b/c/d?q'), http_pagination_next_url('next')));

            self::assertSame($target, $this->api->got()[1], $link);
        }
    }

    public static function unusablePages(): iterable
    {
        $option = http_request_option_query('p');
        $next = http_pagination_next_url('next');

        yield 'a login page' => [$next, ['<html>Sign in', ['Content-Type' => 'text/html']], 'neither JSON nor XML'];
        yield 'cut-off JSON' => [$next, '{"next":', 'neither JSON nor XML'];
        yield 'an entity' => [
            $next,
            ['<!DOCTYPE r [<!ENTITY e "x">]><r><next>&e;</next></r>', self::XML],
            'without a DTD',
        ];
        yield 'another scheme' => [$next, '{"next":"mailto:someone"}', 'no web address'];
        yield 'no host' => [$next, '{"next":"http://"}', 'no web address'];
        yield 'no total' => [
            http_pagination_offset($option, $option, 1, total_path: 'total'),
            '{"count":9}',
            'no number at "total"',
        ];
        yield 'no count' => [
            http_pagination_cursor('next', $option, stop_when: http_stop_when_max_results(5)),
            '{"next":1}',
            'cannot be counted',
        ];
        yield 'a line break' => [
            http_pagination_cursor('next', http_request_option_header('X-Next')),
            '{"next":"a\nb"}',
            'line break',
        ];
    }

    /** @dataProvider unusablePages */
    #[DataProvider('unusablePages')]
    public function test_a_page_that_cannot_be_followed_does_not_pass_for_the_last(
        object $paginator,
        string|array $answer,
        string $error,
    ): void {
        $this->api->answers($answer);

        self::assertFails(
            HttpException::class,
            $error,
            fn() => self::read(from_http_paginated(self::client(), $this->get(), $paginator)),
        );
    }

    public function test_settings_that_cannot_work_are_refused(): void
    {
        $option = http_request_option_query('p');
        $read = static fn($request, $option) => static fn() => self::read(from_http_paginated(
            self::client(),
            $request,
            http_pagination_page_number($option),
        ));

        self::assertFails(
            InvalidArgumentException::class,
            'size is 0',
            static fn() => http_pagination_offset($option, $option, 0),
        );
        self::assertFails(InvalidArgumentException::class, 'at least 1', static fn() => http_stop_when_max_pages(0));
        self::assertFails(InvalidArgumentException::class, 'at least 1', static fn() => http_stop_when_max_results(0));
        self::assertFails(InvalidArgumentException::class, 'one condition', http_stop_when_all_of(...));
        self::assertFails(
            InvalidArgumentException::class,
            'takes a cursor',
            $read($this->get(), http_request_option_uri()),
        );
        self::assertFails(
            HttpException::class,
            'body of JSON',
            $read(new Request('POST', $this->api->url, [], 'a=b'), http_request_option_body('p', new HttpFactory())),
        );
        self::assertSame([], $this->api->got());
    }
}

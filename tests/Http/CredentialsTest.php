<?php

declare(strict_types=1);

namespace Flow\Tests\Http;

use Exception;
use Flow\ETL\Adapter\Http\IO\HttpException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Planning\Logical\Stage;
use GuzzleHttp\Handler\MockHandler;
use GuzzleHttp\Psr7\Request;
use GuzzleHttp\Psr7\Response;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\Http\from_http_json;
use function Flow\ETL\Adapter\Http\from_http_paginated;
use function Flow\ETL\Adapter\Http\from_static_http_requests;
use function Flow\ETL\Adapter\Http\http_pagination_link_header;
use function Flow\ETL\Adapter\Http\http_pagination_next_url;
use function Flow\ETL\Adapter\Http\http_pagination_page_number;
use function Flow\ETL\Adapter\Http\http_request_option_query;

final class CredentialsTest extends HttpTestCase
{
    private const HEADERS = [
        'Authorization' => 'Bearer hush-1',
        'Proxy-Authorization' => 'hush-2',
        'Cookie' => 'a=hush-3',
        'X-Shop-Key' => 'hush-4',
        'Accept' => 'application/json',
    ];

    public static function ways(): array
    {
        return ['next link' => ['next link'], 'Link header' => ['Link header'], 'redirect' => ['redirect']];
    }

    /** @dataProvider ways */
    #[DataProvider('ways')]
    public function test_another_origin_is_not_asked_since_the_client_may_add_credentials(string $way): void
    {
        $other = Api::named('other')->answers('{}');
        $source = $this->leading($way, "{$other->url}/page?signature=hush-7", self::client(['auth' => [
            'me',
            'hush-8',
        ]]));

        $failure = self::assertFails(
            HttpException::class,
            "withOtherOrigins('{$other->url}')",
            static fn() => self::read($source),
        );
        self::assertStringNotContainsString('hush', $failure->getMessage());
        self::assertSame([], $other->got());
    }

    /** @dataProvider ways */
    #[DataProvider('ways')]
    public function test_an_origin_that_is_named_gets_none_of_the_credentials(string $way): void
    {
        $other = Api::named('other')->answers('{"data":[{"id":2}]}');
        self::read($this->leading($way, "{$other->url}/page?signature=1", self::client())->withOtherOrigins(
            "{$other->url}/",
        ));

        self::assertSame(['/page?signature=1'], $other->got());
        self::assertEqualsCanonicalizing(['host', 'accept', 'user-agent'], array_keys($other->got('headers')[0]));
        self::assertSame($other->url, 'http://' . $other->got('headers')[0]['host']);
    }

    /** @dataProvider ways */
    #[DataProvider('ways')]
    public function test_the_own_origin_keeps_them(string $way): void
    {
        self::read($this->leading($way, "{$this->api->url}/page", self::client()));

        self::assertSame(['hush-4', 'hush-4'], array_column($this->api->got('headers'), 'x-shop-key'));
    }

    public function test_a_relative_link_of_another_origin_stays_there_and_one_that_leads_home_gets_them_back(): void
    {
        $other = Api::named('other')->answers('{"next":"more"}', json_encode(['next' => "{$this->api->url}/last"]));
        self::read($this->leading('next link', "{$other->url}/page", self::client())->withOtherOrigins($other->url));

        self::assertSame(['/page', '/more'], $other->got());
        self::assertSame([], array_column($other->got('headers'), 'authorization'));
        self::assertSame(['hush-4', 'hush-4'], array_column($this->api->got('headers'), 'x-shop-key'));
    }

    public function test_a_body_goes_to_no_other_origin_and_a_row_of_a_redirect_is_just_a_row(): void
    {
        $other = Api::named('other')->answers();
        $this->api->answers(...array_fill(0, 2, ['Moved', ['Location' => $other->url], 307]));
        $post = new Request('POST', $this->api->url, [], '{"key":"hush"}');

        self::assertFails(
            HttpException::class,
            "request's body",
            static fn() => self::read(from_http_json(self::client(), $post)->withOtherOrigins($other->url)),
        );
        self::assertSame(
            [307],
            array_column(
                self::read(from_http_paginated(
                    self::client(),
                    $post,
                    http_pagination_page_number(http_request_option_query('p')),
                )),
                'response_status_code',
            ),
        );
        self::assertSame([], $other->got());
        self::assertFails(
            InvalidArgumentException::class,
            'An origin is',
            static fn() => from_http_json(self::client(), $post)->withOtherOrigins('example.test'),
        );
    }

    public function test_a_link_cannot_take_the_same_host_out_of_https(): void
    {
        // The usual ports are not a test's to listen on, so these requests never leave the client.
        $handler = new MockHandler([
            new Response(body: '{"next":"http://shop.test/2"}'),
            new Response(body: '{"next":"http://shop.test:8080/3"}'),
        ]);
        $source = from_http_paginated(
            self::client(['handler' => $handler]),
            new Request('GET', 'https://shop.test/1'),
            http_pagination_next_url('next'),
        );

        self::assertFails(
            HttpException::class,
            'another origin, http://shop.test:8080',
            static fn() => self::read($source),
        );
        self::assertSame('https://shop.test/2', (string) $handler->getLastRequest()->getUri());
    }

    public function test_no_error_and_no_plan_shows_a_secret(): void
    {
        $source = from_http_json(self::client(), $this->request());
        $answers = [
            ['Bad key hush-1', [], 401],
            ['hush-1', ['Content-Length' => '99']],
            ['hush-1', ['Content-Type' => 'text/html']],
            '[]',
        ];

        foreach ($answers as $answer) {
            $this->api->answers($answer);
            $failure = self::assertFails(
                Exception::class,
                "{$this->api->url}/items",
                static fn() => self::read($source),
            );

            self::assertStringNotContainsString('hush', (string) $failure);
        }

        $this->api->answers('[{"id":1}]');

        foreach ([$source, from_static_http_requests(self::client(), [$this->request()])] as $planned) {
            $plan = self::flow()->read($planned)->explain();

            self::assertStringContainsString('Http', $plan->toString());
            self::assertStringNotContainsString('hush', $plan->toString() . $plan->toString(Stage::physical));
        }
    }

    public function test_rows_hold_no_credentials_though_the_server_gets_them(): void
    {
        $this->api->answers(['{}', ['Set-Cookie' => 'id=hush-7', 'Link' => '</items?p=2&api_key=hush-6>; rel=next']]);
        $request = $this->request();
        $query = 'key=hush-6&author=me&pageToken=t2&auth%5Bid%5D=hush&accessToken=hush&keyword=x';
        [$row] = self::read(from_static_http_requests(self::client(), [$request->withUri(
            $request->getUri()->withQuery($query),
        )]));

        self::assertStringNotContainsString('hush', json_encode($row));
        self::assertSame(
            str_replace('://', '://***@', $this->api->url)
                . '/items?key=***&author=me&pageToken=t2&auth%5Bid%5D=***&accessToken=***&keyword=x',
            $row['request_uri'],
        );
        self::assertSame([
            ['***'],
            ['application/json'],
            ['</items?p=2&api_key=***>; rel=next'],
        ], [
            $row['request_headers']['Authorization'],
            $row['request_headers']['Accept'],
            $row['response_headers']['Link'],
        ]);
        self::assertSame(["/items?{$query}"], $this->api->got());
        self::assertSame('hush-4', $this->api->got('headers')[0]['x-shop-key']);
    }

    public function test_rows_hold_no_credentials_of_a_body(): void
    {
        $bodies = [
            'grant_type=password&client_secret=hush',
            '{"a":["key","x"],"q":"\"key\":","login":{"user":"me","password" : "hush"},"key":1}',
            '<r><o:Password Type="text">hush</o:Password><key/> <q>x</q></r>',
            "--b\r\nContent-Disposition: form-data; name=\"token\"\r\nContent-Length: 4\r\n\r\nhush\r\n--b--\r\n",
        ];
        $this->api->answers('', '', '', '');
        $requests = array_map(fn($body) => new Request('POST', $this->api->url, [], $body), $bodies);

        self::assertSame(
            str_replace('hush', '***', $bodies),
            array_column(self::read(from_static_http_requests(self::client(), $requests)), 'request_body'),
        );
    }

    private function request(): Request
    {
        return new Request(
            'GET',
            str_replace('://', '://me:hush-5@', $this->api->url) . '/items?key=hush-6',
            self::HEADERS,
        );
    }

    private function leading(string $way, string $link, object $client): object
    {
        $this->api->answers(match ($way) {
            'next link' => json_encode(['next' => $link]),
            'Link header' => ['{}', ['Link' => "<{$link}>; rel=next"]],
            'redirect' => ['', ['Location' => $link], 302],
        }, '{"data":[{"id":2}]}');

        return match ($way) {
            'next link' => from_http_paginated($client, $this->request(), http_pagination_next_url('next')),
            'Link header' => from_http_paginated($client, $this->request(), http_pagination_link_header()),
            'redirect' => from_http_json($client, $this->request(), 'data'),
        };
    }
}

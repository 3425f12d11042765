<?php

declare(strict_types=1);

namespace Flow\Tests\Http;

use Flow\ETL\IO\Extractor;
use Flow\Tests\Support\FlowTestCase;
use Flow\Tests\Support\Packages;
use GuzzleHttp\Client;
use GuzzleHttp\Psr7\Request;

abstract class HttpTestCase extends FlowTestCase
{
    protected Api $api;

    protected function setUp(): void
    {
        Packages::load('GuzzleHttp');
        $this->api = Api::named('home')->answers();
    }

    protected static function client(array $options = []): Client
    {
        // No proxy of the environment is to see the requests.
        return new Client($options + ['proxy' => '', 'timeout' => 60]);
    }

    protected function get(string $target = '/items', array $headers = []): Request
    {
        return new Request('GET', $this->api->url . $target, $headers);
    }

    protected static function read(Extractor $source): array
    {
        return self::flow()->read($source)->fetch()->toArray();
    }
}

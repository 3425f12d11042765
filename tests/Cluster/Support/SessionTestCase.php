<?php

declare(strict_types=1);

namespace Flow\Tests\Cluster\Support;

use Flow\ETL\Runtime\Spark\Client\Session;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\spark;

/** Skips a test without a server, unless it has a setUp() of its own. */
abstract class SessionTestCase extends FlowTestCase
{
    protected function setUp(): void
    {
        self::address();
    }

    protected static function address(): string
    {
        self::need((string) getenv('FLOW_TEST_SPARK') !== '', 'Needs a Spark Connect server in FLOW_TEST_SPARK.');

        return getenv('FLOW_TEST_SPARK');
    }

    protected static function requireOwnServers(): void
    {
        self::need(SparkServer::home() !== null, 'Needs pyspark in FLOW_TEST_SPARK_VENV.');
    }

    protected static function relay(bool $usesTls = false): Relay
    {
        return new Relay(parse_url(self::address(), PHP_URL_PORT), $usesTls);
    }

    protected static function session(?string $address = null): Session
    {
        return Session::open(spark($address ?? self::address()), self::backend());
    }

    /** @return list<int> the only column of the result */
    protected static function integers(Session $session, string $sql): array
    {
        $values = [];

        foreach ($session->query($sql, [], schema(int_schema('n', true))) as $rows) {
            array_push($values, ...$rows->reduceToArray('n'));
        }

        return $values;
    }

    private static function need(bool $isMet, string $message): void
    {
        if (!$isMet) {
            getenv('FLOW_TEST_CLUSTER') === 'required' ? self::fail($message) : self::markTestSkipped($message);
        }

        self::requireExtension();
    }
}

<?php

declare(strict_types=1);

namespace Flow\Tests\Cluster;

use Flow\ETL\Foundation\Exception\ClusterException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\Runtime\Spark\Client\Session;
use Flow\Tests\Cluster\Support\SessionTestCase;
use Flow\Tests\Support\Objects\Daemon;
use Flow\Tests\Support\Php;
use PHPUnit\Framework\Attributes\DataProvider;
use Throwable;

use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\spark;

/** These need no server. */
final class ConnectionTest extends SessionTestCase
{
    // Never an argument of a test, which a trace would show.
    // @mago-expect lint:no-literal-password -- it opens nothing
    private const TOKEN = 'hush-hush';

    private string|false $ignoresArguments = false;

    protected function setUp(): void
    {
        // @mago-expect lint:no-ini-set -- arguments in traces are what is tested
        $this->ignoresArguments = ini_set('zend.exception_ignore_args', '0');
    }

    protected function tearDown(): void
    {
        // @mago-expect lint:no-ini-set -- as above
        ini_set('zend.exception_ignore_args', (string) $this->ignoresArguments);
        parent::tearDown();
    }

    public function test_the_address_has_only_the_host_and_the_port(): void
    {
        self::assertSame('sc://spark.example:15002', spark('sc://Spark.example')->address());
        self::assertSame('sc://[::1]:1', spark('sc://[::1]:1/;token=a')->address());
        self::assertSame(
            'sc://spark.example:443',
            spark('sc://spark.example:443/;use_ssl=true;token=a;x-id=b')->address(),
        );
    }

    public function test_a_cluster_is_a_value_that_the_config_holds(): void
    {
        $cluster = spark('sc://localhost');
        $builder = config_builder()->cluster($cluster->withLocalLimit('2M'));

        self::assertSame(2_000_000, $builder->build()->cluster()->localLimit());
        self::assertSame(1_000_000_000, $cluster->localLimit());
        self::assertNull($builder->reset()->build()->cluster());
    }

    public static function wrongAddresses(): iterable
    {
        yield ['spark://localhost:7077/;token=%s', 'must look like sc://host:15002'];
        yield ['sc://user:%s@localhost', 'must look like'];
        yield ['sc://localhost:70000/;token=%s', 'must look like'];
        yield ['sc://localhost/;%s', 'takes only token, use_ssl'];
        yield ['sc://localhost/;token=', 'has no value for token'];
        yield ['sc://localhost/;token=%s%%0A', 'printable ASCII for token'];
        yield ['sc://localhost/;use_ssl=%s', 'true or false'];
        yield ['sc://localhost/;timeout=0;token=%s', 'seconds for timeout'];
        yield ['sc://localhost/;use_ssl=false;ca_file=ca.pem', 'needs use_ssl=true'];
        yield ['sc://spark.example/;token=%s', 'to spark.example as plain text. Add ;use_ssl=true'];
        yield ['sc://127.0.0.1.example/;token=%s', 'as plain text'];
        yield ['sc://spark.example/;use_ssl=false;x-api-key=%s', 'as plain text'];
    }

    /** @dataProvider wrongAddresses */
    #[DataProvider('wrongAddresses')]
    public function test_a_wrong_address_is_refused_without_being_quoted(string $address, string $message): void
    {
        self::assertKeepsTheToken(self::assertFails(
            InvalidArgumentException::class,
            $message,
            static fn() => spark(sprintf($address, self::TOKEN)),
        ));
    }

    public function test_a_setting_that_would_change_results_is_refused(): void
    {
        self::assertFails(
            InvalidArgumentException::class,
            'spark.sql.ansi.enabled must stay true',
            static fn() => spark('sc://localhost')->withSettings(['spark.sql.ansi.enabled' => false]),
        );
    }

    public function test_no_dump_shows_the_token_or_a_setting(): void
    {
        $cluster = spark('sc://localhost/;token=' . self::TOKEN)->withSettings(['fs.s3a.secret.key' => self::TOKEN]);
        $config = config_builder()->cluster($cluster)->build();
        ob_start();
        // @mago-expect lint:no-debug-symbols -- the dump is what is tested
        var_dump($config);
        $dumps = ob_get_clean() . print_r($config, true) . var_export($cluster, true) . json_encode((array) $cluster);

        self::assertStringContainsString('localhost', $dumps);
        self::assertStringNotContainsString(self::TOKEN, $dumps);
        self::assertFails(\Exception::class, 'not allowed', static fn() => serialize($cluster));
    }

    public function test_a_closed_port_is_an_error_that_names_the_address(): void
    {
        self::requireExtension();
        $address = 'sc://127.0.0.1:' . Daemon::freePort();

        self::assertKeepsTheToken(self::assertFails(
            ClusterException::class,
            ["Cannot reach Spark at {$address}: ", 'refused'],
            static fn() => Session::open(spark("{$address}/;token=" . self::TOKEN), self::backend()),
        ));
    }

    public function test_a_port_that_never_answers_is_given_up(): void
    {
        self::requireExtension();
        $listener = stream_socket_server('tcp://127.0.0.1:0');
        $address = 'sc://' . stream_socket_get_name($listener, false);

        self::assertFails(
            ClusterException::class,
            ["Cannot reach Spark at {$address}", 'no answer within the timeout of 1 s'],
            static fn() => self::session("{$address}/;timeout=1"),
        );
    }

    public function test_a_ca_file_must_hold_a_certificate(): void
    {
        self::requireExtension();
        $file = $this->file('ca.pem', 'nothing');

        self::assertFails(
            RuntimeException::class,
            [$file, 'holds no certificate'],
            static fn() => self::session("sc://127.0.0.1:1/;ca_file={$file}"),
        );
    }

    public function test_a_cluster_needs_the_extension(): void
    {
        $code = 'require $argv[1]; try { Flow\ETL\Runtime\Spark\Client\Session::open(Flow\ETL\DSL\spark("sc://127.0.0.1:1"),
            new Flow\ETL\Values\Column\PhpBackend()); } catch (Exception $e) { echo $e->getMessage(); }';
        $command = [...Php::command(loadsExtension: false), '-r', $code, dirname(__DIR__, 2) . '/vendor/autoload.php'];

        self::assertStringContainsString(
            'A cluster needs the native engine, but the flow_php extension is not loaded',
            (string) shell_exec(implode(' ', array_map(escapeshellarg(...), $command))),
        );
    }

    private static function assertKeepsTheToken(Throwable $failure): void
    {
        $own = array_filter($failure->getTrace(), static fn(array $frame): bool => str_starts_with(
            $frame['class'] ?? $frame['function'],
            'Flow\ETL',
        ));

        self::assertNotSame([], array_column($own, 'args'));
        self::assertStringNotContainsString(self::TOKEN, $failure . print_r($own, true));
    }
}

<?php

declare(strict_types=1);

namespace Flow\Tests\Objects;

use Exception;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\Filesystem\Exception\InvalidArgumentException as FilesystemArgumentException;
use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\Objects\ObjectFilesystem;
use Flow\Native\Bucket;
use Flow\Tests\Streams\S3Wrapper;
use Flow\Tests\Support\Objects\Azurite;
use Flow\Tests\Support\Objects\Minio;
use PHPUnit\Framework\Attributes\DataProvider;
use PHPUnit\Framework\Attributes\Group;

use function Flow\Azure\SDK\DSL\azure_blob_service;
use function Flow\Azure\SDK\DSL\azure_blob_service_config;
use function Flow\Azure\SDK\DSL\azure_shared_key_authorization_factory;
use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\ref;
use function Flow\Filesystem\Bridge\AsyncAWS\DSL\aws_s3_client;
use function Flow\Filesystem\Bridge\AsyncAWS\DSL\aws_s3_filesystem;
use function Flow\Filesystem\Bridge\Azure\DSL\azure_filesystem;
use function Flow\Filesystem\DSL\file_move;
use function Flow\Filesystem\DSL\fstab;
use function Flow\Filesystem\DSL\native_local_filesystem;
use function Flow\Filesystem\DSL\object_store_filesystem;
use function Flow\Filesystem\DSL\path;

final class SettingsTest extends ObjectsTestCase
{
    private const HUSH = 'hush-of-no-account';
    private const ROWS = [['id' => 1, 'k' => 'a'], ['id' => 2, 'k' => 'b']];

    private array $environment;
    private array $variables = [];

    protected function setUp(): void
    {
        $this->environment = $_ENV;
    }

    protected function tearDown(): void
    {
        $_ENV = $this->environment;

        foreach ($this->variables as $name => $value) {
            putenv($value === false ? $name : "{$name}={$value}");
        }

        parent::tearDown();
    }

    public static function services(): iterable
    {
        return [
            's3' => ['s3', 'AWS_ACCESS_KEY_ID'],
            'az' => ['az', 'AZURE_STORAGE_ACCOUNT_KEY'],
            'gs' => ['gs', 'GOOGLE_APPLICATION_CREDENTIALS'],
        ];
    }

    public function test_the_environment_leads_the_default_filesystem_to_a_bucket(): void
    {
        $this->on();
        $this->set(['AWS_BUCKET' => 'that-of-a-framework', 'AWS_USE_PATH_STYLE_ENDPOINT' => 'true']
        + $this->server->variables());
        self::write(self::ROWS, to_parquet("{$this->root}/f.parquet")->partitionBy('k'));
        $frame = self::flow()->read(from_parquet($this->root))->filter(ref('k')->equals('b'));

        self::assertSame([self::ROWS[1]], $frame->fetch()->toArray());
        self::assertTrue(native_local_filesystem()->status(path("{$this->root}/k=a/f.parquet"))->isFile());
    }

    /** @group once */
    #[Group('once')]
    public function test_a_connection_string_is_read_from_the_env_array(): void
    {
        $this->on('azurite');
        $endpoint = $this->server->variables()['AZURE_STORAGE_ENDPOINT'];
        $_ENV['AZURE_STORAGE_CONNECTION_STRING'] =
            'DefaultEndpointsProtocol=http;AccountName='
            . Azurite::ACCOUNT
            . ';AccountKey='
            . Azurite::KEY
            . ";BlobEndpoint={$endpoint};";
        self::write(self::ROWS, to_csv("{$this->root}/f.csv"));

        self::assertSame("id,k\n1,a\n2,b\n", $this->content('f.csv'));
    }

    /** @group once */
    #[Group('once')]
    public function test_one_run_copies_between_two_accounts_and_takes_no_token_from_the_environment(): void
    {
        $this->on();
        $this->put('f.csv', "id\n1\n");
        $this->set([
            'AWS_SESSION_TOKEN' => self::HUSH,
            'AWS_ENDPOINT_URL_S3' => 'http://127.0.0.1:' . $this->proxy->port,
        ]);
        $s3 = aws_s3_filesystem('lake', aws_s3_client([
            'accessKeyId' => Minio::KEY,
            'accessKeySecret' => Minio::SECRET,
            'endpoint' => "http://127.0.0.1:{$this->server->port}",
            'pathStyleEndpoint' => true,
        ]));
        [$azure, $copy] = [Azurite::shared()->filesystem(), Azurite::shared()->place() . '/f.parquet'];
        self::flow()
            ->read(from_csv('aws-s3://' . basename($this->root) . '/*.csv', filesystem: $s3))
            ->write(to_parquet($copy, filesystem: $azure))
            ->run();

        self::assertSame(
            [['id' => 1]],
            self::flow()->read(from_parquet($copy, filesystem: $azure))->fetch()->toArray(),
        );
        self::assertSame([], $this->proxy->requests());
        self::assertFails(
            RuntimeException::class,
            'the same file',
            fn() => file_move(fstab($s3, $this->direct))
                ->execute(path("{$this->root}/f.csv"), path('aws-s3://' . basename($this->root) . '/f.csv')),
        );
    }

    /** @group once */
    #[Group('once')]
    public function test_a_dataset_may_stand_at_the_top_of_a_bucket(): void
    {
        $this->on();
        $this->server->request('PUT', '/' . ($bucket = basename($this->root)));
        $s3 = aws_s3_filesystem($bucket, [
            'accessKeyId' => Minio::KEY,
            'accessKeySecret' => Minio::SECRET,
            'endpoint' => "http://127.0.0.1:{$this->server->port}",
        ]);
        self::write(self::ROWS, to_csv('aws-s3://f.csv', filesystem: $s3)->partitionBy('k'));
        self::write([['id' => 3]], to_parquet("s3://{$bucket}/1.parquet", filesystem: $this->direct));

        foreach ([
            'aws-s3://' => $s3,
            'aws-s3://k=*/f.csv' => $s3,
            "s3://{$bucket}" => $this->direct,
        ] as $path => $filesystem) {
            self::assertSame(
                self::ROWS,
                self::flow()->read(from_csv($path, filesystem: $filesystem))->fetch()->toArray(),
            );
        }

        self::assertSame(1, self::flow()->read(from_parquet('aws-s3://1.parquet', filesystem: $s3))->count());
        self::assertSame('aws-s3://1.parquet', $s3->status(path('aws-s3://*.parquet'))->path->uri());
    }

    /**
     * Every address that a client could ask, those for metadata included, is the proxy's.
     *
     * @group once
     * @dataProvider services
     */
    #[Group('once'), DataProvider('services')]
    public function test_missing_credentials_fail_before_any_request(string $service, string $variable): void
    {
        $this->on();
        $host = "127.0.0.1:{$this->proxy->port}";
        $this->set([
            ...array_fill_keys([
                'AWS_ENDPOINT_URL',
                'AWS_METADATA_ENDPOINT',
                'AZURE_STORAGE_ENDPOINT',
                'AZURE_MSI_ENDPOINT',
                'GOOGLE_BASE_URL',
            ], "http://{$host}"),
            ...array_fill_keys(['AWS_ALLOW_HTTP', 'AZURE_ALLOW_HTTP', 'GOOGLE_ALLOW_HTTP'], 'true'),
            ...array_fill_keys(['GCE_METADATA_HOST', 'GCE_METADATA_ROOT', 'GCE_METADATA_IP'], $host),
            'AZURE_STORAGE_ACCOUNT_NAME' => Azurite::ACCOUNT,
            'HOME' => $this->path(),
        ]);
        $fragments = ["{$service}://lake", 'there are no credentials', $variable];

        self::assertFails(
            Exception::class,
            $fragments,
            static fn() => self::flow()->read(from_csv("{$service}://lake/f.csv"))->count(),
        );
        self::assertFails(
            Exception::class,
            $fragments,
            static fn() => self::write(self::ROWS, to_csv("{$service}://lake/d/f.csv")),
        );
        self::assertSame([], $this->proxy->requests());
    }

    /** @group once */
    #[Group('once')]
    public function test_wrong_settings_are_named(): void
    {
        $this->on();
        $count = fn(array $settings, string $path = 's3://lake/f.csv'): int => self::flow()
            ->read(from_csv($path, filesystem: $this->server->filesystem($this->proxy, $settings)))
            ->count();

        self::assertFails(Exception::class, 'no setting "regoin"', static fn() => $count(['regoin' => 'x']));
        self::assertFails(
            Exception::class,
            'endpoint is no URL',
            static fn() => $count(['aws_endpoint_url' => '127.0.0.1:1']),
        );
        self::assertFails(Exception::class, 'AWS_ALLOW_HTTP', static fn() => $count(['aws_allow_http' => false]));
        self::assertFails(Exception::class, 'not valid', static fn() => $count(['timeout' => 'soon']));
        self::assertFails(Exception::class, 'max_attempts', static fn() => $count(['max_attempts' => 0]));
        self::assertFails(
            Exception::class,
            ['s3://***@lake', 'no valid bucket'],
            static fn() => $count([], 's3://me:word@lake/f.csv'),
        );
        self::assertSame([], $this->proxy->requests());
        self::assertFails(
            Exception::class,
            ['s3://no-lake/f.csv', 'NoSuchBucket'],
            static fn() => $count([], 's3://no-lake/f.csv'),
        );
        self::assertFails(
            Exception::class,
            ['403', 'SignatureDoesNotMatch'],
            static fn() => $count(['aws_secret_access_key' => 'mistaken']),
        );
        self::assertFails(Exception::class, 'valid UTF-8', static fn() => $count([], "s3://lake/\xff.csv"));
    }

    /** @group once */
    #[Group('once')]
    public function test_no_error_plan_or_dump_shows_a_secret(): void
    {
        $this->on();
        self::write(self::ROWS, to_parquet("{$this->root}/f.parquet", filesystem: $this->direct));
        // @mago-expect lint:no-ini-set -- arguments in traces are what is tested
        $before = ini_set('zend.exception_ignore_args', '0');
        $azure = $this->server->variables($this->proxy)['AWS_ENDPOINT_URL'];
        $frame = $this->parquet();
        $shown = [
            $frame->explain()->toString(),
            print_r($frame, true),
            var_export($this->filesystem, true),
            $this->filesystem->normalize(),
        ];
        $shown[] = print_r(
            azure_blob_service(
                azure_blob_service_config('a', 'c'),
                azure_shared_key_authorization_factory('a', 'hush-shared'),
            ),
            true,
        );
        $this->proxy->fail([['~~', '403']]);
        $failing = [
            fn() => $this->server->filesystem($this->proxy, [
                'token' => self::HUSH,
            ])->readFrom(path("{$this->root}/*"))->content(),
            fn() => self::flow()
                ->read(from_parquet($this->root, filesystem: $this->server->filesystem($this->proxy, [
                    'token' => self::HUSH,
                ])))
                ->count(),
            static fn() => object_store_filesystem('az', [
                'account_name' => 'a',
                'sas_token' => 'sv=1&sig=' . self::HUSH,
                'endpoint' => $azure,
            ])->status(path('az://lake/f')),
            static fn() => azure_filesystem([
                'account_name' => 'a',
                'container' => 'c',
                'shared_key' => 'hush-not-base64',
                'url' => $azure,
            ])->status(path('azure-blob://f')),
            static fn() => object_store_filesystem('gs', [
                'service_account_key' => '"hush-json"',
                'base_url' => $azure,
            ])->status(path('gs://lake/f')),
            static fn() => aws_s3_filesystem('lake', ['accessKeySecret' => self::HUSH, 'profile' => 'p']),
            static fn() => object_store_filesystem('s4', ['secret_access_key' => self::HUSH]),
        ];

        try {
            foreach ($failing as $action) {
                $failure = self::assertFails(Exception::class, [], $action);
                $own = array_filter(
                    $failure->getTrace(),
                    static fn(array $call): bool => (
                        preg_match('~^Flow\\\\(?!Tests)~', $call['class'] ?? $call['function']) === 1
                    ),
                );
                $shown[] = $failure . print_r($own, true);
            }
        } finally {
            // @mago-expect lint:no-ini-set -- as above
            ini_set('zend.exception_ignore_args', $before);
        }

        self::assertStringContainsString('[args]', $shown[5]);
        self::assertSame(
            [],
            preg_filter('~^.*?(.{0,200}(?:hush-|' . Minio::SECRET . ')).*~s', '$1', array_map(strval(...), $shown)),
        );
    }

    public function test_a_filesystem_with_a_secret_that_is_no_credential_has_no_array(): void
    {
        foreach ([
            ['s3', ['sse_customer_key_base64' => self::HUSH]],
            ['s3', ['aws_proxy_url' => 'http://me:' . self::HUSH . '@127.0.0.1:1']],
            ['s3', ['endpoint' => 'http://me:' . self::HUSH . '@127.0.0.1:1']],
            ['az', ['endpoint' => 'http://127.0.0.1:1/account?sig=' . self::HUSH]],
            ['az', ['encryption_key' => self::HUSH]],
        ] as [$service, $settings]) {
            self::assertNull(object_store_filesystem($service, $settings)->normalize(), array_key_first($settings));
        }

        $plain = ['endpoint' => 'http://127.0.0.1:1', 'sse_kms_key_id' => 'alias/lake'];
        self::assertSame($plain, object_store_filesystem('s3', $plain)->normalize()['settings']);
    }

    public function test_a_filesystem_without_credentials_is_rebuilt_from_its_array(): void
    {
        $filesystem = aws_s3_filesystem('lake', ['region' => 'eu-west-1'], protocol: 'mine');

        self::assertSame($filesystem->normalize(), ObjectFilesystem::fromArray($filesystem->normalize())->normalize());
        self::assertSame(['region' => 'eu-west-1'], $filesystem->normalize()['settings']);
        self::assertFails(
            FilesystemArgumentException::class,
            'shared_key',
            static fn() => azure_filesystem(['container' => 'c']),
        );
    }

    public function test_a_registered_wrapper_wins_and_with_neither_the_error_says_what_to_install(): void
    {
        [S3Wrapper::$objects, S3Wrapper::$types, S3Wrapper::$requests, S3Wrapper::$denies] = [[], [], [], '~^$~'];
        stream_wrapper_register('s3', S3Wrapper::class);

        try {
            self::write(self::ROWS, to_csv('s3://lake/f.csv'));
        } finally {
            stream_wrapper_unregister('s3');
        }

        self::assertSame(["id,k\n1,a\n2,b\n"], array_values(S3Wrapper::$objects));

        if (!class_exists(Bucket::class, false)) {
            self::assertFails(
                InvalidArgumentException::class,
                ['flow_php extension', 'stream wrapper for s3://'],
                static fn() => from_csv('s3://lake/f.csv'),
            );
        }
    }

    private function set(array $variables): void
    {
        foreach ($variables as $name => $value) {
            $this->variables[$name] ??= getenv($name);
            putenv("{$name}={$value}");
        }
    }
}

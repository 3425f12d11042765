<?php

declare(strict_types=1);

namespace Flow\Tests\Docs;

use Flow\Tests\Database\Server;
use Flow\Tests\Http\Api;
use Flow\Tests\Support\Objects\Minio;
use Flow\Tests\Support\Packages;
use PHPUnit\Framework\Attributes\DataProvider;

/** Every `php` block of the manual must run, and print the `text` block that follows it, or else nothing. A test must pass. */
final class ManualTest extends DocsTestCase
{
    private const LIBRARIES = [
        'DriverManager' => 'Doctrine/DBAL',
        'GuzzleHttp' => 'GuzzleHttp',
        'Illuminate' => 'Illuminate/Database',
        'Console' => 'Symfony/Component/Console',
        'http_stream_open' => 'Symfony/Component/HttpFoundation',
    ];

    /** All that a block gets. Its imports are its own. */
    private const PRELUDE = "<?php declare(strict_types=1); require 'vendor/autoload.php'; ";

    private const NEEDS_EXTENSION = '/_(parquet|excel|arrow|delta)\(|Stage::execution|Flow.Native/';

    private const EXAMPLE = '/^```php\n(?<code>.*?)^```\n(?:\n```text\n(?<output>.*?)^```$)?/ms';

    public static function examples(): iterable
    {
        foreach ([self::ROOT . '/README.md', ...glob(self::ROOT . '/docs/*.md')] as $page) {
            $text = file_get_contents($page);
            $examples = [];
            preg_match_all(self::EXAMPLE, $text, $examples, PREG_SET_ORDER | PREG_OFFSET_CAPTURE);

            foreach ($examples as $example) {
                $line = 1 + substr_count($text, "\n", 0, $example[0][1]);

                yield basename($page) . ":{$line}" => [$example['code'][0], $example['output'][0] ?? ''];
            }
        }
    }

    /** @dataProvider examples */
    #[DataProvider('examples')]
    public function test_an_example_prints_what_the_page_shows(string $code, string $output): void
    {
        $this->file('example.php', str_starts_with($code, '<?php') ? $code : self::PRELUDE . $code);
        $environment = [];
        $libraries = '';

        if (preg_match(self::NEEDS_EXTENSION, $code) === 1) {
            $this->loadExtension();
        }

        foreach (self::LIBRARIES as $sign => $folder) {
            if (str_contains($code, $sign)) {
                Packages::load($folder);
                $libraries .= "require_once '{$folder}/autoload.php'; ";
            }
        }

        if (str_contains($code, 'API_URL')) {
            $api = Api::named('home')->answers(
                '{"data": [{"sku": "A-1", "price": "9.50"}], "links": {"next": "?page=2"}}',
                '{"data": [{"sku": "B-2", "price": 120}], "links": {"next": null}}',
            );
            $environment = ['API_URL' => $api->url, 'NO_PROXY' => '127.0.0.1', 'no_proxy' => '127.0.0.1'];
        }

        if (str_contains($code, "getenv('LAKE')")) {
            $this->loadExtension();
            $environment = Minio::shared()->variables()
            + ['LAKE' => Minio::shared()->place(), 'ARCHIVE_KEY' => Minio::KEY];
            $environment += ['ARCHIVE_SECRET' => Minio::SECRET, 'ARCHIVE_URL' => $environment['AWS_ENDPOINT_URL']];
        }

        if (str_contains($code, "getenv('SPARK')")) {
            $environment = ['SPARK' => getenv()['FLOW_TEST_SPARK'] ?? self::markTestSkipped('Needs FLOW_TEST_SPARK.')];
        }

        if (str_contains($code, 'pgsql_client')) {
            $this->connect('client');
            $environment = ['DATABASE_URL' => Server::running()->dsn()];
        }

        $script = $this->file('main.php', "<?php {$libraries} require 'example.php';");
        $test = [];

        if (preg_match('/class (\w+) extends TestCase/', $code, $test) === 1) {
            rename($this->path('example.php'), $this->path("{$test[1]}.php"));
            $phpunit = [$_SERVER['SCRIPT_FILENAME'], '--no-configuration', "{$test[1]}.php"];

            self::assertStringContainsString("\nOK (", $this->php($phpunit));
        } else {
            self::assertSame(rtrim($output), rtrim($this->php([$script], $environment)));
        }
    }

    public function test_the_function_reference_is_up_to_date(): void
    {
        self::assertSame(
            file_get_contents(self::ROOT . '/docs/functions.md'),
            $this->php([self::ROOT . '/tools/function-reference.php']),
            'Run: tools/function-reference.php > docs/functions.md',
        );
    }
}

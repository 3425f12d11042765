<?php

declare(strict_types=1);

namespace Flow\Tests\Docs;

use Flow\Tests\Database\Server;
use Flow\Tests\Http\Api;
use Flow\Tests\Support\Objects\Minio;
use Flow\Tests\Support\Packages;
use PHPUnit\Framework\Attributes\DataProvider;

/** Every `php` block of the manual must run, and print the `text` block that follows it, or else nothing. */
final class ManualTest extends DocsTestCase
{
    private const LIBRARIES = [
        'DriverManager' => 'Doctrine/DBAL',
        'GuzzleHttp' => 'GuzzleHttp',
        'http_stream_open' => 'Symfony/Component/HttpFoundation',
    ];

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
        $script = $this->file('example.php', str_starts_with($code, '<?php') ? $code : self::completed($code));
        $environment = [];

        if (preg_match('/_parquet\(|_excel\(|Stage::execution|Flow.Native/', $code) === 1) {
            $this->loadExtension();
        }

        foreach (self::LIBRARIES as $sign => $folder) {
            if (str_contains($code, $sign)) {
                Packages::load($folder);
                $script = $this->file(
                    'with-library.php',
                    "<?php require '{$folder}/autoload.php'; require 'example.php';",
                );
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

        if (str_contains($code, 'pgsql_client')) {
            $this->connect('client');
            $environment = ['DATABASE_URL' => Server::running()->dsn()];
        }

        self::assertSame(rtrim($output), rtrim($this->php([$script], $environment)));
    }

    public function test_the_function_reference_is_up_to_date(): void
    {
        self::assertSame(
            file_get_contents(self::ROOT . '/docs/functions.md'),
            $this->php([self::ROOT . '/tools/function-reference.php']),
            'Run: tools/function-reference.php > docs/functions.md',
        );
    }

    /** Adds what the manual leaves out: the autoloader, and an import for each of the library's functions. */
    private static function completed(string $code): string
    {
        $imports = [];

        foreach (get_defined_functions()['user'] as $function) {
            $name = substr((string) strrchr($function, '\\'), 1);

            if (str_starts_with($function, 'flow\\') && preg_match("/\\b{$name}\\(/", $code) === 1) {
                $imports[$name] = "use function {$function};";
            }
        }

        return '<?php declare(strict_types=1); ' . implode(' ', $imports) . " require 'vendor/autoload.php'; {$code}";
    }
}

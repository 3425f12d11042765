<?php

declare(strict_types=1);

namespace Flow\Tests\Install;

use Flow\Installer\Features;
use Flow\Tests\Support\Php;

final class DistTest extends InstallTestCase
{
    private const ENGINE_SOURCE = ['.cargo', 'Cargo.lock', 'Cargo.toml', 'build.rs', 'src'];

    public function test_the_manifests_agree_on_the_version(): void
    {
        $crate = 'name = "flow_php"' . "\n" . 'version = "' . self::version() . '"';

        self::assertStringContainsString($crate, file_get_contents(self::ROOT . '/Cargo.toml'));
        self::assertStringContainsString($crate, file_get_contents(self::ROOT . '/Cargo.lock'));
        self::assertSame(self::version(), json_decode(file_get_contents(self::ROOT . '/ext/composer.json'))->version);
    }

    public function test_the_installer_offers_the_features_of_the_crate(): void
    {
        self::assertStringContainsString(
            "\ndefault = [\"" . implode('", "', Features::ALL) . "\"]\n",
            file_get_contents(self::ROOT . '/Cargo.toml'),
        );
    }

    public function test_the_extension_shows_its_version_features_threads_and_vector_level(): void
    {
        self::requireExtension();
        $info = $this->succeed([...Php::command(true), '--ri', 'flow_php']);

        self::assertStringContainsString("\nVersion => " . self::version() . "\n", $info);
        self::assertStringContainsString("\nFeatures => excel, object-stores, spark\n", $info);
        self::assertMatchesRegularExpression('/^Threads => [1-9]\d*$/m', $info);
        self::assertMatchesRegularExpression('/^Vector instructions => \S+/m', $info);
    }

    public function test_the_archives_hold_only_what_users_need(): void
    {
        $this->dist();

        self::assertEqualsCanonicalizing(
            [
                'CHANGELOG.md',
                'LICENSE',
                'README.md',
                'bin',
                'composer.json',
                'docs',
                'examples',
                'php',
                ...self::ENGINE_SOURCE,
            ],
            $this->unpack('flow-native-etl'),
        );
        self::assertEqualsCanonicalizing(
            ['LICENSE', 'composer.json', 'ext', ...self::ENGINE_SOURCE],
            $this->unpack('flow-native-ext'),
        );
        self::assertFileEquals(self::ROOT . '/ext/composer.json', $this->path('flow-native-ext/composer.json'));
    }

    public function test_composer_installs_the_archive(): void
    {
        $this->dist();

        $this->assertComposerInstalls('artifact', $this->path('dist'), self::version());
    }

    public function test_composer_installs_from_a_git_url(): void
    {
        $git = ['git', '-C', 'origin', '-c', 'user.name=test', '-c', 'user.email=', '-c', 'commit.gpgsign=false'];
        $this->succeed(['git', 'init', '--initial-branch=main', 'origin']);
        $this->succeed(['cp', '-R', self::ROOT . '/composer.json', self::ROOT . '/bin', self::ROOT . '/php', 'origin']);
        $this->succeed([...$git, 'add', '.']);
        $this->succeed([...$git, 'commit', '--message=Release']);

        $this->assertComposerInstalls('vcs', "file://{$this->path('origin')}/.git", 'dev-main');
    }

    public function test_the_prebuilt_extension_says_what_it_fits_and_installs(): void
    {
        $this->dist($this->file('built.so', self::engine()));
        $php = PHP_MAJOR_VERSION . '.' . PHP_MINOR_VERSION . (PHP_ZTS ? '-zts' : '-nts');
        $system = strtolower(PHP_OS) . '*-' . php_uname('m');
        $files = glob($this->path('dist/flow_php-' . self::version() . "-php{$php}*-{$system}.so"));

        self::assertCount(1, $files);
        self::assertStringEqualsFile(
            "{$files[0]}.sha256",
            hash_file('sha256', $files[0]) . '  ' . basename($files[0]) . "\n",
        );
        $this->assertCommand(['install', '--prebuilt', 'dist'], 0, ['Enabled it']);
    }

    private function assertComposerInstalls(string $type, string $url, string $version): void
    {
        $this->file('composer.json', '{"repositories": {"packagist.org": false}}');
        $environment = ['COMPOSER_HOME' => $this->path('home'), 'COMPOSER_ALLOW_SUPERUSER' => '1'];
        $this->succeed(['composer', 'config', 'repositories.flow-native', $type, $url], $environment);
        $this->succeed(['composer', 'require', '--no-audit', "flow-native/etl:{$version}"], $environment);

        self::assertSame('plain', $this->succeed([
            ...Php::command(false),
            ...[__DIR__ . '/job.php', self::ROOT . '/examples/data/orders.csv', 'revenue.csv'],
        ]));
        self::assertFileEquals(__DIR__ . '/revenue.csv', $this->path('revenue.csv'));
        self::assertStringStartsWith('Usage:', $this->succeed([PHP_BINARY, 'vendor/bin/flow-native', '--help']));
    }

    private function dist(string ...$extension): void
    {
        $this->succeed([self::ROOT . '/tools/dist', 'dist', ...$extension], ['PHP' => PHP_BINARY]);
    }

    private function unpack(string $name): array
    {
        mkdir($this->path($name));
        $this->succeed([
            'tar',
            '-C',
            $name,
            '--strip-components=1',
            '-xzf',
            "dist/{$name}-" . self::version() . '.tar.gz',
        ]);

        return array_values(array_diff(scandir($this->path($name)), ['.', '..']));
    }
}

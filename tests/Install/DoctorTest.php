<?php

declare(strict_types=1);

namespace Flow\Tests\Install;

use Flow\ETL\Values\Column\Extension;
use PHPUnit\Framework\Attributes\DataProvider;

final class DoctorTest extends InstallTestCase
{
    public function test_the_extension_is_not_installed(): void
    {
        $this->file('ini/old.ini', ";extension=flow_php.so\n");

        $this->assertCommand(['doctor'], 1, ['PhpBackend', 'not installed', 'flow-native install']);
    }

    public function test_the_extension_is_not_enabled(): void
    {
        $this->file('extensions/flow_php.so', self::engine());

        $this->assertCommand(['doctor'], 1, ['PhpBackend', 'no ini file loads it', 'extension=flow_php.so']);
    }

    public function test_the_file_is_gone(): void
    {
        $ini = $this->file('ini/flow.ini', "extension=flow_php\n");

        $this->assertCommand(['doctor'], 1, ["{$ini} loads {$this->path('extensions/flow_php.so')}, which does not"]);
    }

    public function test_a_restricted_php_gets_no_wrong_answer(): void
    {
        foreach (['disable_functions=proc_open', 'open_basedir=' . realpath(self::ROOT)] as $restriction) {
            $this->file('ini/restriction.ini', $restriction);

            $this->assertCommand(['doctor'], 1, ['php -d disable_functions= -d open_basedir=']);
        }
    }

    public static function faults(): iterable
    {
        yield 'another PHP' => [['-DAPI=20190902'], 'it was built for another PHP'];
        yield 'another project' => [[], 'not that of Flow Native'];
        yield 'another plan' => [['-DPLAN=999'], 'plan version 999'];
    }

    /** @dataProvider faults */
    #[DataProvider('faults')]
    public function test_the_extension_does_not_fit(array $macros, string $reason): void
    {
        $this->enable($this->impostor(...$macros));

        $this->assertCommand(['doctor'], 1, ['PhpBackend', $reason, 'flow-native install']);
    }

    public function test_the_extension_is_usable_but_from_another_release(): void
    {
        $this->enable($this->impostor('-DPLAN=' . Extension::PLAN_VERSION));

        $this->assertCommand(['doctor'], 0, ['RustBackend', '0.0.1', 'Features:  none (without', 'another release']);
    }

    private function enable(string $content): void
    {
        $this->file('extensions/flow_php.so', $content);
        $this->file('ini/flow.ini', "extension=\"flow_php.so\"\n");
    }
}

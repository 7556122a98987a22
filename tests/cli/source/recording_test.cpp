// What calls become. The expected bytes and cycles are worked out by hand from the API's definitions.
#include "tests/cli/source/source_fixture.h"

namespace cubesim {
namespace {

TEST_F(SourceSlow, CallsMoveTheBytesThatTheirParametersSay) {
  write_kernel(R"(DataCopy(ub, x[16], 100);
    DataCopy(ub[1024], x, DataCopyParams(3, 2, 4, 1));
    DataCopyPad(y[8], ub[2048], DataCopyExtParams(2, 50, 0, 14, 0));
    Add(ub[4096], ub[8192], ub[12288], 64, 3, BinaryRepeatParams(1, 1, 1, 8, 8, 16));
    Muls(ub[16384], ub[4096], half(2), 300);
    ub[20480].GetValue(0);)");
  EXPECT_THAT(
      output_of("cubesim expand k.asc --chip 910B2"),
      AllOf(HasSubstr("data_copy(ub[0 +: 192], region(first, offset=32, row_bytes=192))"),
            HasSubstr("data_copy(ub[2048 +: 256], "),
            HasSubstr("add(ub[8192 +: 640], ub[16384 +: 640], ub[24576 +: 1152], dtype=fp16, repeats=3)\n    "
                      "pipe_barrier(V)\n"),
            HasSubstr("muls(ub[32768 +: 600], ub[8192 +: 600], dtype=fp16, repeats=3)"), HasSubstr("scalar(11)")));
  const nlohmann::json summary = result_of(kKernel)["summary"];
  EXPECT_EQ(summary["gm_to_ub_bytes"], 192 + 3 * 64);
  EXPECT_EQ(summary["gm_write_bytes"], 2 * 50);
}

TEST_F(SourceSlow, TheOneTileMatmulTakesAsLongAsItsKernelInTheKernelLanguage) {
  const nlohmann::json summary = result_of("matmul_one_tile.asc --chip 910B1")["summary"];
  EXPECT_EQ(summary["gm_to_l1_bytes"], 2 * (128 + 256) * 64 * 2);
  EXPECT_EQ(summary["gm_write_bytes"], 256 * 256 * 2);
  EXPECT_NEAR(summary["task_duration_us"].get<double>() / time_of(source_path("scenarios/kernels/step1.yaml")), 1,
              0.05);
}

TEST_F(SourceSlow, TheMatmulApiTakesAsLongAsItsScenarioInEachMode) {
  folder.write("same.yaml", R"(chip: 910B2
matmul: {m: 768, n: 2048, k: 1024}
tiling: {single_core: [128, 256, 1024], base: [128, 256, 64], step_ka: 4, step_kb: 4, depth_a1: 8, depth_b1: 8})");
  const std::string mixed = "--set schedule.template=norm --set schedule.ibshare=ab --set schedule.mode=";
  for (const auto& [defines, settings] :
       {std::pair<std::string, std::string>{"-D K_STAGGER", "--set schedule.k_stagger=true"},
        {"-DMODE=KFC", mixed + "kfc"},
        {"-D MODE=DUAL_MASTER", mixed + "dual_master"}}) {
    const nlohmann::json source = result_of("matmul_api.asc --chip 910B2 -D SHAPE_K=1024 " + defines)["summary"];
    const nlohmann::json scenario = result_of("same.yaml " + settings)["summary"];
    EXPECT_NEAR(source["task_duration_us"].get<double>() / scenario["task_duration_us"].get<double>(), 1, 0.05)
        << defines;
    EXPECT_EQ(source["gm_to_l1_bytes"], 48 * (128 + 256) * 1024 * 2) << defines;
    EXPECT_EQ(source["kfc_messages"], scenario["kfc_messages"]) << defines;
  }
}

TEST_F(SourceSlow, AKfcClientTakesItsTilesOneByOneIntoUb) {
  folder.write("tiles.cpp", R"(#include "lib/matmul_intf.h"
using namespace AscendC;
using In = MatmulType<TPosition::GM, CubeFormat::ND, half>;
using Out = MatmulType<TPosition::VECIN, CubeFormat::ND, float>;
__global__ __aicore__ void tiles(GM_ADDR a, GM_ADDR b, TCubeTiling tiling) {
  TPipe pipe;
  Matmul<In, In, Out> product;
  REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), product, &tiling);
  GlobalTensor<half> a_gm, b_gm;
  a_gm.SetGlobalBuffer((half*)a);
  b_gm.SetGlobalBuffer((half*)b);
  product.SetTensorA(a_gm[GetBlockIdx() * 96 * 64]);
  product.SetTensorB(b_gm);
  LocalTensor<float> c(TPosition::VECIN, 0, 32 * 64);
  while (product.Iterate<SYNC>()) {
    product.GetTensorC<SYNC>(c, 0, true);
    Relu(c, c, 32 * 64);
  }
  product.End();
})");
  folder.write("tiles.yaml", R"(chip: 910B2
source:
  file: tiles.cpp
  blocks: 1
  arguments: [{shape: [192, 64]}, {shape: [64, 128]},
    {M: 192, N: 128, Ka: 64, Kb: 64, singleCoreM: 96, singleCoreN: 128, singleCoreK: 64, baseM: 32, baseN: 64, baseK: 64}])");
  const nlohmann::json result = result_of("tiles.yaml --allow-source -D SYNC");
  EXPECT_EQ(result["summary"]["kfc_messages"], 2 * (6 * 2 + 1));  // Two for each tile, and End.
  EXPECT_EQ(result["summary"]["gm_to_ub_bytes"], 192 * 128 * 4);
  EXPECT_THAT(result["warnings"].dump(), Not(HasSubstr("race")));
  const nlohmann::json async = result_of("tiles.yaml --allow-source -D SYNC=0")["summary"];
  EXPECT_EQ(async["kfc_messages"], 2);
  EXPECT_EQ(async["gm_to_ub_bytes"], 192 * 128 * 4);
}

TEST_F(SourceSlow, ARecordingThatIsWrittenOutTakesTheSameTime) {
  write_kernel(R"(GlobalTensor<int32_t> flags;
    LocalTensor<int32_t> work;
    if ASCEND_IS_AIC { Fill(LocalTensor<half>(TPosition::A1, 0, 4096), InitConstValueParams<half>(1, 256, 0, 0)); return; }
    if (GetBlockIdx() == 0) {
      for (int i = 0; i < 100; ++i) Duplicate(ub, half(0), 64 * 1024);
      IBSet(flags, work, 0, 0);
    }
    if (GetBlockIdx() == 3) IBWait(flags, work, 0, 0);)",
               "LAUNCH(2);", "__mix__(1, 2)");
  EXPECT_THAT(output_of("cubesim expand k.asc --chip 910B2 | tee out.yaml"),
              AllOf(HasSubstr("fill(l1[0 +: 8192])"), HasSubstr("to=5)"), HasSubstr("from=2)")));
  const nlohmann::json result = result_of(kKernel);
  EXPECT_DOUBLE_EQ(result["summary"]["task_duration_us"], time_of("out.yaml"));
  EXPECT_GT(result["cores"][5]["time_us"], 100 * 512 / 1800.0);  // It waits for AIV 0's repeats.
  EXPECT_LT(result["cores"][4]["time_us"], 2);
}

TEST_F(SourceSlow, MoreBlocksThanCoresQueue) {
  write_kernel("for (int i = 0; i < 100; ++i) Duplicate(ub, half(0), 64 * 1024);", "LAUNCH(atoi(argv[1]));");
  const auto with_blocks = [&](int blocks) { return time_of(fmt::format("{} --set source.args={}", kKernel, blocks)); };
  const double round = 100 * (512 + 1 + 26) / 1800.0;
  EXPECT_NEAR(with_blocks(49) - with_blocks(48), round, 0.05 * round);
  EXPECT_NEAR(with_blocks(144) - with_blocks(48), 2 * round, 0.05 * round);
}

TEST_F(SourceSlow, DifferentLaunchesAreStepsThatShareTheirTensors) {
  write_kernel("DataCopy(ub, x[GetBlockIdx() * 4096], 4096);", "for (int i = 0; i < 3; ++i) LAUNCH(8); LAUNCH(16);");
  const nlohmann::json steps = result_of(kKernel)["steps"];
  ASSERT_EQ(steps.size(), 2);
  EXPECT_EQ(steps[0]["summary"]["hbm_read_bytes"], 8 * 8192);
  EXPECT_EQ(steps[1]["summary"]["l2_hit_rate"], 0.5);
  EXPECT_EQ(result_of(std::string(kKernel) + " --step k-2")["summary"]["l2_hit_rate"], 0.5);
  EXPECT_THAT(output_of(kRunKernel), HasSubstr("launched 3 times"));
  EXPECT_THAT(refusal_of("cubesim expand k.asc --chip 910B2"), HasSubstr("--step"));
}

TEST_F(SourceSlow, ControlFlowFollowsValuesFromAnInputFile) {
  write_kernel(
      R"(DataCopy(ub, x, 16);
    const int rows = ub.ReinterpretCast<uint8_t>().GetValue(0) - '0';
    for (int row = 0; row < rows / (rows + GetBlockIdx() - 7) + rows; ++row) DataCopy(y[row * 16], ub, 16);)",
      R"(FILE* in = fopen("./input/count.txt", "r+"); if (!in) return puts("no count"); fread(a, 1, 1, in); fputs("!", in); LAUNCH(1);)");
  EXPECT_THAT(refusal_of(kRunKernel),
              AllOf(HasSubstr("launched no kernel"), HasSubstr("no count"), HasSubstr("source.inputs")));
  EXPECT_EQ(output_of("mkdir data && printf 7 > data/count.txt"), "");
  EXPECT_EQ(result_of(std::string(kKernel) + " --set source.inputs=data")["summary"]["gm_write_bytes"],
            7 * 32);  // The chip divides by zero.
  EXPECT_EQ(folder.read("data/count.txt"), "7");
}

TEST_F(SourceSlow, CodeThatAsksForItsKindOfCoreIsCompiledForEach) {
  write_kernel(R"(#ifdef __DAV_C220_CUBE__
    DataCopy(LocalTensor<half>(TPosition::A1, 0, 256), x, 256);
    CrossCoreSetFlag<2, PIPE_MTE2>(3);
#else
    CrossCoreWaitFlag(3);
    DataCopy(ub, y, 16);
#endif)",
               "LAUNCH(2);", "__aicore__");
  const nlohmann::json summary = result_of(kKernel)["summary"];
  EXPECT_EQ(summary["gm_to_l1_bytes"], 2 * 512);
  EXPECT_EQ(summary["gm_to_ub_bytes"], 4 * 32);
}

TEST_F(SourceSlow, AnOperatorsKernelGetsItsTypesAndItsHostsTilingStruct) {
  EXPECT_EQ(output_of("mkdir op_host op_kernel"), "");
  folder.write("op_host/div_tiling.h",
               "#include \"graph/absent.h\"\nBEGIN_TILING_DATA_DEF(DivTiling)\n"
               "TILING_DATA_FIELD_DEF_ARR(int64_t, 4, shape);\nEND_TILING_DATA_DEF;\n");
  folder.write("op_kernel/div.cpp", R"(#include "kernel_operator.h"
extern "C" __global__ __aicore__ void div(GM_ADDR x1, GM_ADDR workspace, GM_ADDR tiling) {
  GET_TILING_DATA(data, tiling);
  const int64_t* shape = data.shape;
  AscendC::GlobalTensor<DTYPE_X1> x;
  x.SetGlobalBuffer((DTYPE_X1*)x1);
  AscendC::LocalTensor<DTYPE_X1> ub(AscendC::TPosition::VECIN, 0, 4096);
  if (TILING_KEY_IS(2)) DataCopy<DTYPE_X1>(ub, x, min(shape[0] * shape[1], 4096));
})");
  folder.write("div.yaml",
               "chip: 910B2\nsource: {file: op_kernel/div.cpp, blocks: 3, tiling_key: 2,\n"
               "  arguments: [{shape: 4096, dtype: fp32}, null, {shape: [8, 32], struct: DivTiling}]}");
  const nlohmann::json result = result_of("div.yaml --allow-source");
  EXPECT_EQ(result["summary"]["gm_to_ub_bytes"], 3 * 8 * 32 * 4);
  folder.write("again.json", result["scenario"].dump());
  EXPECT_EQ(result_of("again.json --allow-source")["summary"], result["summary"]);
}

TEST_F(SourceSlow, AKernelIsAStepLikeAnyOtherAndItsArgumentsCanBeSet) {
  folder.write("steps.yaml", R"(chip: 910B2
steps:
- {name: relu, vector: {op: relu, shape: [8, 4096]}}
- name: add
  input: relu
  source: {file: add_kernel.cpp, blocks: 8, arguments: [&x {shape: [8, 4096]}, *x, *x, {length: 4096, tile: 1024}]})");
  EXPECT_EQ(result_of("steps.yaml --allow-source")["steps"][1]["summary"]["l2_hit_rate"], 0.5);
  EXPECT_EQ(
      result_of(
          "add.yaml --allow-source --set source.arguments.3.length=32 -D M=1 -D T=1")["summary"]["gm_write_bytes"],
      48 * 64);
  EXPECT_THAT(result_of("add.yaml --allow-source --set 'source.arguments.3={tile: 32}'")["warnings"].dump(),
              AllOf(HasSubstr("leaves 0 in length of AddTiling"), HasSubstr("add moves and computes nothing")));
  EXPECT_THAT(refusal_of("cubesim run add.yaml --allow-source --set source.arguments.3.tile=0.5"),
              HasSubstr("tile cannot hold 0.5"));
  EXPECT_THAT(refusal_of("cubesim run add.yaml --allow-source --set source.arguments.4.tile=1"),
              HasSubstr("no item '4'"));
}

TEST_F(SourceSlow, AHostFileLaunchesTheKernelOfAnother) {
  folder.write("main.cpp", R"(#include "aclrtlaunch_add.h"
struct AddTiling { uint32_t length, tile; };
int main() {
  void* gm[3];
  for (void*& tensor : gm) aclrtMalloc(&tensor, 1 << 20, ACL_MEM_MALLOC_HUGE_FIRST);
  AddTiling tiling{4096, 1024};
  ACLRT_LAUNCH_KERNEL(add)(8, nullptr, gm[0], gm[1], gm[2], &tiling);
})");
  EXPECT_EQ(result_of("main.cpp --chip 910B2 --set source.link=add_kernel.cpp")["summary"]["gm_write_bytes"],
            8 * 4096 * 2);
}

}  // namespace
}  // namespace cubesim
